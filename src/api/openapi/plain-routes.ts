import { type ZodType, z } from 'zod';
import type {
  oas31,
  ZodOpenApiPathItemObject,
  ZodOpenApiPathsObject,
  ZodOpenApiResponseObject,
  ZodOpenApiResponsesObject,
} from 'zod-openapi';
import { PUBLIC_KEY_PATHS } from '../../features/connection/index.js';
import { can } from '../../platform/procedure/index.js';
import { METRICS } from '../probes.js';
import { ErrorBody } from './responses.js';
import { securityOf } from './security.js';

export const PROBE_TAG = 'Probes';

const Alive = z.object({ status: z.literal('ok') });
const checks = z.record(z.string(), z.enum(['ok', 'down'])).describe('The state of each part, by name');

function answer(description: string, schema: ZodType, type = 'application/json'): ZodOpenApiResponseObject {
  return { description, content: { [type]: { schema } } };
}

function probe(
  name: string,
  summary: string,
  responses: ZodOpenApiResponsesObject,
  security: oas31.SecurityRequirementObject[] = [],
): ZodOpenApiPathItemObject {
  return {
    servers: [{ url: '/' }],
    get: {
      operationId: name,
      summary,
      tags: [PROBE_TAG],
      security,
      responses: { 403: answer('The origin or host is not allowed', ErrorBody), ...responses },
    },
  };
}

/** The plain HTTP handlers at the server's root. */
export const PROBE_PATHS: ZodOpenApiPathsObject = {
  ...Object.fromEntries(
    PUBLIC_KEY_PATHS.map((path, index) => [
      path,
      probe(index === 0 ? 'publicKey' : `publicKey.alias${index}`, "Get the application's public key", {
        200: answer('A P-256 key in PEM', z.string(), 'application/x-pem-file'),
        404: answer('There is no key yet', ErrorBody),
      }),
    ]),
  ),
  '/healthz': probe('healthz', 'Check that the process answers', { 200: answer('It answers', Alive) }),
  '/readyz': probe('readyz', 'Check every part that the server needs', {
    200: answer('Every part is up', Alive.extend({ checks })),
    503: answer('A part is down', ErrorBody.omit({ details: true }).extend({ checks })),
  }),
  '/metrics': probe(
    'metrics',
    METRICS.summary,
    {
      200: answer('The Prometheus text format', z.string(), 'text/plain'),
      401: answer('No identity, outside open mode', ErrorBody),
      403: answer('The caller is no admin', ErrorBody),
      429: answer('Too many requests', ErrorBody),
    },
    securityOf(METRICS),
  ),
};

export const MCP_TAG = 'MCP';

const content = { 'application/json': { schema: z.looseObject({ jsonrpc: z.literal('2.0') }) } };

export const MCP_PATHS: ZodOpenApiPathsObject = {
  '/mcp': {
    post: {
      operationId: 'mcp',
      summary: 'Send a Model Context Protocol message',
      description:
        'Stateless streamable HTTP, and no tRPC procedure or GraphQL field. Send `Accept: application/json, text/event-stream`. It is read-only unless the API key has the `command` scope.',
      tags: [MCP_TAG],
      security: securityOf({ access: can.read() }),
      requestBody: { required: true, content },
      responses: {
        200: { description: 'The JSON-RPC reply', content },
        202: { description: 'A notification was accepted' },
        400: { description: 'The body is not one JSON-RPC message' },
        401: answer('No identity, outside open mode', ErrorBody),
        403: answer('The origin or host is not allowed', ErrorBody),
        404: answer('`mcp` is not in `AI_FEATURES`', ErrorBody),
        406: { description: 'The Accept header lacks one of the two types' },
        413: answer('The body is over 1 MB', ErrorBody),
        429: answer('Too many requests', ErrorBody),
      },
    },
  },
};
