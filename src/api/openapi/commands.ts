import type { oas31 } from 'zod-openapi';
import { describeCommands } from '../../features/connection/index.js';
import { COMMANDS } from '../../tesla/commands/index.js';

const refTo = (id: string): oas31.ReferenceObject => ({ $ref: `#/components/schemas/${id}` });
const idOf = (name: string): string => `Command_${name}`;

function aliasesOf(name: string): string[] {
  const all = Object.entries(COMMANDS);
  const own = all.find(([other]) => other === name)?.[1];
  return all.filter(([other, spec]) => spec === own && other !== name).map(([other]) => other);
}

/** A schema for each name of a command, and `CommandCall`, which is one of them. */
export function commandSchemas(): Record<string, oas31.SchemaObject> {
  const commands = describeCommands();
  const each = commands.map(({ name, upstream, params_schema: { $schema, ...params } }) => {
    const aliases = aliasesOf(name);
    const needed = 'required' in params;
    const schema = {
      type: 'object',
      title: name,
      description: `The vendor's \`${upstream}\`.${aliases.map((alias) => ` Also named \`${alias}\`.`).join('')}`,
      properties: {
        command: { type: 'string', const: name },
        params: needed ? params : { ...params, type: ['object', 'null'] },
      },
      required: needed ? ['command', 'params'] : ['command'],
    };
    return [idOf(name), schema];
  });
  const mapping = Object.fromEntries(commands.map(({ name }) => [name, refTo(idOf(name)).$ref]));
  const oneOf = commands.map(({ name }) => refTo(idOf(name)));
  return {
    CommandCall: { oneOf, discriminator: { propertyName: 'command', mapping } },
    ...Object.fromEntries(each),
  };
}

/** Ties `params` to `command` wherever a request body has the two. */
export function declareCommands(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  for (const child of Object.values(node)) declareCommands(child);
  const { properties, required } = node as oas31.SchemaObject;
  if (!properties?.params || (properties.command as oas31.SchemaObject | undefined)?.type !== 'string')
    return;
  const call = refTo('CommandCall');
  Object.assign(
    node,
    required?.includes('command') ? { allOf: [call] } : { dependentSchemas: { command: call } },
  );
}
