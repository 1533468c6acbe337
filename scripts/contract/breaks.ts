import { buildSchema, findBreakingChanges } from 'graphql';
import type { Contract } from './contract.js';
import { openApiBreaks } from './openapi.js';

/** One line for each promise of `released` that `current` does not keep. */
export function findBreaks(released: Contract, current: Contract): string[] {
  const removed = (kind: 'settings' | 'commands'): string[] =>
    released[kind].filter((name) => !current[kind].includes(name));
  return [
    ...openApiBreaks(released.openapi, current.openapi),
    ...findBreakingChanges(buildSchema(released.graphql), buildSchema(current.graphql)).map(
      ({ description }) => `GraphQL: ${description}`,
    ),
    ...Object.entries(released.migrations)
      .filter(([name, sum]) => current.migrations[name] !== sum)
      .map(([name]) => `migrations/${name}: ${name in current.migrations ? 'edited' : 'removed'}`),
    ...removed('settings').map((name) => `setting ${name}: removed`),
    ...removed('commands').map((name) => `voltrail ${name}: removed`),
  ];
}
