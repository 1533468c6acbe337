import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { restClient } from '../support/app.js';
import { createEnvironment } from '../support/environment.js';
import { spawnVoltrail } from '../support/process.js';

const AI_PACKAGE = /node_modules\/(ai|@ai-sdk|@modelcontextprotocol)\//;
const moduleOf = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`;

/** Starts a server, sends it an MCP message, and gives the URL of every module that it imported. */
async function importsWith(features: string) {
  const { env, dispose } = await createEnvironment();
  onTestFinished(dispose);
  const file = join(String(env.DATA_DIR), 'imports.txt');
  const hook = moduleOf(`import { appendFileSync } from 'node:fs';
    export function load(url, context, next) {
      appendFileSync(${JSON.stringify(file)}, url + '\\n');
      return next(url, context);
    }`);
  const register = moduleOf(`import { register } from 'node:module'; register(${JSON.stringify(hook)});`);
  const server = await spawnVoltrail({ ...env, AI_FEATURES: features, NODE_OPTIONS: `--import=${register}` });
  try {
    await restClient(() => server.url).post('/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' });
    return (await readFile(file, 'utf8')).split('\n');
  } finally {
    await server.stop();
  }
}

test('with every feature off, a server loads no AI or MCP package', async () => {
  const urls = await importsWith('');
  expect(urls.some((url) => url.includes('node_modules/zod/'))).toBe(true);
  expect(urls.filter((url) => AI_PACKAGE.test(url))).toEqual([]);
});

test('the same check sees the SDK once MCP is used', async () => {
  expect((await importsWith('mcp')).some((url) => AI_PACKAGE.test(url))).toBe(true);
});
