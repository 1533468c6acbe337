// Writes schema/ and the SDK's types from the router, and Grafana's dashboards from their source.
// With --check it writes nothing, and exits 1 when a file is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { DASHBOARD_FILES } from './deploy/grafana/src/index.js';
import { printDocuments, printOperationTypes } from './scripts/codegen/graphql-documents.js';
import { printRuleTable } from './scripts/codegen/rule-table.js';
import {
  printCommandTypes,
  printRouterType,
  printSdkMethods,
  printSdkPaths,
  printSdkTypes,
} from './scripts/codegen/sdk-types.js';
import { printGraphqlSchema } from './src/api/graphql/index.js';
import { buildOpenApi } from './src/api/openapi/document.js';
import { rootRouter } from './src/api/router.js';
import { assembleOffline } from './src/cli/services.js';
import { WebhookEvent } from './src/features/webhooks/index.js';
import { listProcedures } from './src/platform/procedure/list.js';
import { COMMANDS } from './src/tesla/commands/index.js';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });

const appRouter = rootRouter((await assembleOffline()).services.offers);
const procedures = listProcedures(appRouter);
const graphqlSchema = printGraphqlSchema(appRouter);
const operations = readFileSync(new URL('clients/typescript/operations.graphql', import.meta.url), 'utf8');

const files = {
  'schema/openapi.json': JSON.stringify(buildOpenApi(appRouter), null, 2),
  'schema/schema.graphql': graphqlSchema,
  'clients/typescript/src/generated/procedures.ts': printSdkTypes(procedures, [WebhookEvent]),
  'clients/typescript/src/generated/paths.ts': printSdkPaths(procedures),
  'clients/typescript/src/generated/methods.ts': printSdkMethods(procedures),
  'clients/typescript/src/generated/rules.ts': printRuleTable(),
  'clients/typescript/src/generated/commands.ts': printCommandTypes(COMMANDS),
  'clients/typescript/src/generated/router.ts': printRouterType(procedures),
  'clients/typescript/src/generated/operations.ts': await printOperationTypes(graphqlSchema, operations),
  'clients/typescript/src/generated/documents.ts': printDocuments(operations),
  ...DASHBOARD_FILES,
};

for (const [name, text] of Object.entries(files)) {
  const file = new URL(name, import.meta.url);
  const content = `${text.trimEnd()}\n`;
  // Git on Windows may check the file out with CRLF.
  if (existsSync(file) && readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === content) continue;
  if (values.check) {
    console.error(`${name} is stale. Run \`npm run codegen\` and commit the result.`);
    process.exitCode = 1;
  } else {
    mkdirSync(new URL('.', file), { recursive: true });
    writeFileSync(file, content);
    console.log(`Wrote ${name}`);
  }
}
