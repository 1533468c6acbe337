import type { AnyTRPCRouter } from '@trpc/server';
import { generateOpenApiDocument, type OpenAPIObject, type OpenApiRouter } from 'trpc-to-openapi';
import { listProcedures } from '../../platform/procedure/list.js';
import { API_ROOT, routesOf } from '../../platform/procedure/routes.js';
import { commandSchemas } from './commands.js';
import { RESPONSE_HEADERS } from './headers.js';
import { completeOperation, standIn } from './operation.js';
import { MCP_PATHS, MCP_TAG, PROBE_PATHS, PROBE_TAG } from './plain-routes.js';
import { ErrorBody, sharedResponses } from './responses.js';
import { SECURITY_SCHEMES } from './security.js';
import { TAG_DESCRIPTIONS } from './tags.js';
import { addWebhooks, EVENT_PATHS } from './webhooks.js';

const DESCRIPTION = `Every operation here is also a tRPC procedure at \`${API_ROOT}/trpc\`, named by its operation id, \
and a GraphQL field at \`${API_ROOT}/graphql\`. Values are SI, with the unit as the name's suffix. \
Times are RFC 3339. Errors are \`{error, code}\`: match on \`code\`.`;

/** The OpenAPI 3.1 document of the router's REST routes and of the probes. */
export function buildOpenApi(router: AnyTRPCRouter): OpenAPIObject {
  const procedures = listProcedures(router);
  const operations = procedures.flatMap((procedure) =>
    routesOf(procedure.meta).map((route, index) => ({
      procedure,
      route,
      id: index === 0 ? procedure.path : `${procedure.path}.alias${index}`,
    })),
  );
  const standIns = Object.fromEntries(operations.map((operation) => [operation.id, standIn(operation)]));
  const document = generateOpenApiDocument({ _def: { procedures: standIns } } as unknown as OpenApiRouter, {
    title: 'Voltrail API',
    description: DESCRIPTION,
    version: '1.0.0',
    openApiVersion: '3.1.0',
    license: { name: 'MIT', identifier: 'MIT' },
    baseUrl: API_ROOT,
    securitySchemes: SECURITY_SCHEMES,
    tags: [...new Set([...procedures.map(({ meta }) => meta.tag), MCP_TAG, PROBE_TAG])],
    defs: { Error: ErrorBody },
    paths: { ...PROBE_PATHS, ...MCP_PATHS, ...EVENT_PATHS },
  });
  for (const operation of operations) completeOperation(document, operation);
  document.components = {
    ...document.components,
    responses: sharedResponses(operations),
    headers: RESPONSE_HEADERS,
    schemas: { ...document.components?.schemas, ...commandSchemas() },
  };
  addWebhooks(document);
  // A download's output describes its file, which REST sends in its place.
  delete document.components.schemas?.FileInfo;
  for (const tag of document.tags ?? []) tag.description = TAG_DESCRIPTIONS[tag.name];
  return document;
}
