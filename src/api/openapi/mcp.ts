import { z } from 'zod';
import type { ZodOpenApiPathsObject, ZodOpenApiResponseObject } from 'zod-openapi';
import { can } from '../../platform/procedure/index.js';
import { ErrorBody } from './responses.js';
import { securityOf } from './security.js';

export const MCP_TAG = 'MCP';

const content = { 'application/json': { schema: z.looseObject({ jsonrpc: z.literal('2.0') }) } };

function refusal(description: string): ZodOpenApiResponseObject {
  return { description, content: { 'application/json': { schema: ErrorBody } } };
}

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
        401: refusal('No identity, in forward-auth mode'),
        403: refusal('The origin or host is not allowed'),
        404: refusal('`mcp` is not in `AI_FEATURES`'),
        406: { description: 'The Accept header lacks one of the two types' },
        413: refusal('The body is over 1 MB'),
        429: refusal('Too many requests'),
      },
    },
  },
};
