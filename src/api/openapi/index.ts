import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { AnyTRPCRouter } from '@trpc/server';
import type { FastifyInstance } from 'fastify';
import { API_ROOT, DOCS_PATH } from '../../platform/procedure/routes.js';

const DOCUMENT_PATH = `${API_ROOT}/openapi.json`;
const SCRIPT_PATH = `${DOCS_PATH}/scalar.js`;

// The content security policy forbids outside hosts as well, whatever a later Scalar defaults to.
const SCALAR_SETTINGS = {
  url: DOCUMENT_PATH,
  withDefaultFonts: false,
  telemetry: false,
  hideClientButton: true,
  showDeveloperTools: 'never',
};

const PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>Voltrail API</title>
  </head>
  <body>
    <script id="api-reference" type="application/json" data-configuration='${JSON.stringify(SCALAR_SETTINGS)}'></script>
    <script src="${SCRIPT_PATH}"></script>
  </body>
</html>
`;

/** The OpenAPI document and its reference page. Neither costs anything until it is asked for. */
export function mountReference(app: FastifyInstance, router: AnyTRPCRouter): void {
  let document: Promise<string> | undefined;
  app.get(DOCUMENT_PATH, async (_request, reply) => {
    document ??= import('./document.js').then(({ buildOpenApi }) => JSON.stringify(buildOpenApi(router)));
    return reply.type('application/json').send(await document);
  });
  app.get(DOCS_PATH, async (_request, reply) => reply.type('text/html; charset=utf-8').send(PAGE));
  app.get(SCRIPT_PATH, async (_request, reply) =>
    reply
      .type('text/javascript; charset=utf-8')
      .header('cache-control', 'max-age=86400')
      .send(createReadStream(scalarBundle())),
  );
}

/** Only the plugin's browser bundle is used: the plugin itself would load 3 MB at every start. */
function scalarBundle(): string {
  const entry = createRequire(import.meta.url).resolve('@scalar/fastify-api-reference');
  return join(dirname(entry), 'js', 'standalone.js');
}
