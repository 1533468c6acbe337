import type { oas31 } from 'zod-openapi';
import type { Operation } from './responses.js';

const schema = { type: 'string' } as const;

function requestHeader(name: string, description: string, more?: oas31.SchemaObject): oas31.ParameterObject {
  return { name, in: 'header', description, schema: { ...schema, ...more } };
}

const PREFER = requestHeader('Prefer', 'With `handling=strict`, input that would be ignored is a 400');
const PREFER_JSON = requestHeader(
  'Prefer',
  `${PREFER.description}. With \`return=representation\`, the address comes as JSON`,
);
const IDEMPOTENCY_KEY = requestHeader('Idempotency-Key', 'Makes a retry safe: the same key acts only once', {
  minLength: 1,
  maxLength: 255,
});
const LAST_EVENT_ID = requestHeader(
  'Last-Event-ID',
  'The id of the last event received, to go on from there',
);

export const RESPONSE_HEADERS = {
  'Ignored-Fields': {
    description: 'The input that was not read: dotted paths, percent-encoded. A final `...` stands for more',
    schema,
  },
  'Preference-Applied': { description: '`handling=strict`, when that was asked for', schema },
  Link: { description: 'The next page, as `<URL>; rel="next"`. The last page has none', schema },
} satisfies oas31.HeadersObject;

export function requestHeaders({ procedure: { meta, input } }: Operation): oas31.ParameterObject[] {
  return [
    ...(meta.foreignInput ? [] : [meta.status === 302 ? PREFER_JSON : PREFER]),
    ...(input?.shape.idempotency_key ? [IDEMPOTENCY_KEY] : []),
    ...(meta.tracked ? [LAST_EVENT_ID] : []),
  ];
}

export function successHeaders({ procedure: { meta } }: Operation): oas31.HeadersObject {
  const names = [
    ...(meta.foreignInput ? [] : ['Ignored-Fields', 'Preference-Applied']),
    ...(meta.paged ? ['Link'] : []),
  ];
  return Object.fromEntries(names.map((name) => [name, { $ref: `#/components/headers/${name}` }]));
}
