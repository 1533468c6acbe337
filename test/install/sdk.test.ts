import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { on, once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../clients/typescript/src/index.js';
import { root } from '../../scripts/project.js';
import { startDemo } from '../../src/cli/demo.js';
import { systemClock } from '../../src/platform/clock.js';
import { launch } from '../support/process.js';

const TSC = join(root, 'node_modules/typescript/bin/tsc');
const TYPE_TESTS = join(root, 'test/install/sdk-types');
/** What the examples and the type tests import, linked from the checkout so that no registry is needed. */
const LIBRARIES = [
  '@trpc',
  '@tanstack',
  '@types',
  '@graphql-typed-document-node',
  'graphql',
  'graphql-ws',
  'ws',
];
const OWN_OPERATION = `query FirstCars($count: Int!) { cars: vehicles(limit: $count) { ...Plate } }
  fragment Plate on Vehicle { vin }`;

let folder: string;

async function run(cwd: string, command: string, args: string[], settings = {}) {
  const { code, stdout, stderr } = await launch(command, args, { cwd, env: { ...process.env, ...settings } })
    .exited;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** A new project that has installed the packed SDK. */
async function createProject(name: string, options: object) {
  const project = join(folder, name);
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', ...options };
  await mkdir(project);
  await writeFile(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await writeFile(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tarball = (await readdir(folder)).find((file) => file.endsWith('.tgz'));
  await run(project, 'npm', ['install', '--offline', '--no-audit', `../${tarball}`]);
  return project;
}

/** What TypeScript's language server shows over the first `word` of a one-line program. */
async function hover(project: string, text: string, word: string) {
  const server = spawn(process.execPath, [TSC, '--lsp', '--stdio'], { cwd: project });
  const chunks = on(server.stdout.setEncoding('latin1'), 'data', { close: ['end'] });
  const send = (message: object) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const uri = pathToFileURL(join(project, 'hovered.ts')).href;
  let received = '';
  send({ id: 1, method: 'initialize', params: { processId: process.pid, rootUri: null, capabilities: {} } });
  try {
    for await (const [chunk] of chunks) {
      received += chunk;
      for (;;) {
        const [head, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(received) ?? [];
        if (!head || received.length < head.length + Number(length)) break;
        const { id, method, result } = JSON.parse(received.slice(head.length, head.length + Number(length)));
        received = received.slice(head.length + Number(length));
        if (method) {
          if (id !== undefined) send({ id, result: null });
        } else if (id === 1) {
          const position = { line: 0, character: text.indexOf(word) };
          send({ method: 'initialized', params: {} });
          send({
            method: 'textDocument/didOpen',
            params: { textDocument: { uri, languageId: 'typescript', version: 1, text } },
          });
          send({ id: 2, method: 'textDocument/hover', params: { textDocument: { uri }, position } });
        } else return result?.contents.value;
      }
    }
  } finally {
    server.stdin.end();
    server.kill();
  }
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'voltrail-sdk-'));
  await run(join(root, 'clients/typescript'), 'npm', [
    'pack',
    '--ignore-scripts=false',
    '--pack-destination',
    folder,
  ]);
});
afterAll(() => rm(folder, { recursive: true, force: true }));

describe('the packed SDK alone', () => {
  let project: string;

  beforeAll(async () => {
    project = await createProject('alone', { types: [], skipLibCheck: false, noEmit: true });
  });

  test('brings no other package', async () => {
    const installed = await readdir(join(project, 'node_modules'));
    expect(installed.filter((name) => name[0] !== '.')).toEqual(['@voltrail']);
  });

  test('type-checks with its declarations, and refuses wrong calls', async () => {
    for (const name of ['plain.ts', 'same.ts']) await cp(join(TYPE_TESTS, name), join(project, name));
    expect(await run(project, process.execPath, [TSC])).toBe('');
  });

  test("shows an editor a field's own comment", async () => {
    const text = `import type { Input } from '@voltrail/client'; declare const input: Input<'changes.list'>; input.types;`;
    expect(await hover(project, text, 'types')).toContain('all but `state`');
  });
});

describe('the packed SDK with tRPC and GraphQL, against the demo', () => {
  let project: string;
  let app: Awaited<ReturnType<typeof startDemo>>;

  const runProgram = (name: string, settings = {}, ...args: string[]) =>
    run(project, process.execPath, [`${name}.js`, ...args], {
      VOLTRAIL_URL: app.url,
      VOLTRAIL_API_KEY: '',
      ...settings,
    });

  beforeAll(async () => {
    project = await createProject('full', { types: ['node'], skipLibCheck: true });
    for (const name of LIBRARIES) {
      await symlink(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction');
    }
    await cp(TYPE_TESTS, project, { recursive: true });
    await cp(join(root, 'examples'), project, { recursive: true, filter: (file) => !file.endsWith('.json') });
    const schema = parse(await readFile(join(root, 'schema/schema.graphql'), 'utf8'));
    for (const documentMode of ['documentNode', 'string']) {
      const filename = join(project, `${documentMode}.ts`);
      const source = await codegen({
        filename,
        schema,
        documents: [{ document: parse(OWN_OPERATION) }],
        config: { documentMode, useTypeImports: true },
        plugins: [{ operations: {} }, { documents: {} }],
        pluginMap: { operations, documents },
      });
      await writeFile(filename, source);
    }
    // The type tests pass or fail here.
    await run(project, process.execPath, [TSC]);
    app = await startDemo({
      environment: { DATA_DIR: join(folder, 'demo'), PORT: '0', MQTT_PORT: '0' },
      historyDays: 4,
      clock: systemClock,
      log: pino({ enabled: false }),
    });
  });
  afterAll(() => app?.stop());

  test("a project's own documents run as trees and as text", async () => {
    expect(await runProgram('own-documents')).toBe('17,17\n17,17\n');
  });

  test('the GraphQL dashboard example', async () => {
    const printed = await runProgram('graphql-dashboard');
    expect(printed.match(/^\w+ \(\w+\): \d+ drives, \d+ charges$/gm)).toHaveLength(3);
    expect(printed).toMatch(/^Comet \(\w+\): [1-9]\d* drives/m);
    expect(printed).toMatch(/^ {2}\d{4}-\S+ [1-9][\d.]+ km$/m);
    const [, count] = /^Longest of (\d+) drives: \S+ [1-9][\d.]+ km by \w+$/m.exec(printed) ?? [];
    // More than one page.
    expect(Number(count)).toBeGreaterThan(10);
  });

  // These mostly wait for the simulated cars.
  test.concurrent('the SDK example', async () => {
    const printed = await runProgram('sdk');
    expect(printed).toMatch(/^\w+: [1-9][\d.]+ km$/m);
    expect(printed).toMatch(/^flash_lights: /m);
    expect(printed.match(/^signal \w+ = /gm)).toHaveLength(3);
  });

  test.concurrent('the tRPC example', async () => {
    const printed = await runProgram('trpc-client');
    expect(printed).toMatch(/^3 vehicles$/m);
    expect(printed.match(/^drive \d+: /gm)).toHaveLength(3);
    expect(printed).toMatch(/^flash_lights: /m);
    expect(printed).toMatch(/^error 404 \w+$/m);
    expect(printed).toMatch(/^change to vehicle \d+ at \S{36,}$/m);
  });

  test.concurrent('the GraphQL subscriber example', async () => {
    expect((await runProgram('graphql-subscriber')).match(/^signal \w+ = /gm)).toHaveLength(3);
  });

  test.skipIf(process.platform === 'win32')('the curl example', async () => {
    const printed = await run(project, 'sh', ['curl.sh'], { VOLTRAIL_URL: app.url, VOLTRAIL_API_KEY: '' });
    const [rest, trpc, graphql] = printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(rest).toHaveLength(3);
    expect(trpc.result.data).toHaveLength(1);
    expect(graphql.data.vehicles).toContainEqual({ displayName: 'Comet' });
  });

  test('the mirror example copies, goes on after a dropped connection, and starts again at a 410', async () => {
    expect((await readFile(join(root, 'examples/mirror.ts'), 'utf8')).split('\n').length).toBeLessThan(60);
    const client = createClient({ url: app.url });
    const file = join(project, 'mirror.json');
    async function mirror(settings = {}) {
      const printed = await runProgram('mirror', settings, '--once');
      return { printed, ...JSON.parse(await readFile(file, 'utf8')) };
    }
    const ended = (await client.drives.list()).filter((drive) => drive.ended_at);
    const [gone, kept] = await client.geofences.list();

    const first = await mirror();
    expect(first.printed).toMatch(/^[1-9]\d+ changes, [1-9]\d+ records$/m);
    expect(Object.keys(first.records)).toEqual(expect.arrayContaining(ended.map(({ id }) => `drive/${id}`)));
    expect(first.records[`geofence/${gone.id}`]).toMatchObject({ name: gone.name });

    await client.geofences.delete({ geofence_id: gone.id });
    await client.geofences.update({ geofence_id: kept.id, name: 'Renamed' });
    let connections = 0;
    const link = createServer((socket) => {
      if (++connections === 1) socket.once('data', () => socket.destroy());
      else pipeline(socket, connect(Number(new URL(app.url).port), '127.0.0.1'), socket, () => {});
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void link.close());
    await once(link, 'listening');
    // Only a run that goes on from its cursor keeps this entry.
    await writeFile(file, JSON.stringify({ cursor: first.cursor, records: { ...first.records, stray: {} } }));
    const second = await mirror({ VOLTRAIL_URL: `http://127.0.0.1:${link.address().port}` });
    expect(connections).toBeGreaterThan(1);
    expect(second.records).toMatchObject({ stray: {}, [`geofence/${kept.id}`]: { name: 'Renamed' } });
    expect(second.records).not.toHaveProperty([`geofence/${gone.id}`]);

    // A restore forgets the id with which a cursor begins.
    await writeFile(
      file,
      JSON.stringify({ cursor: randomUUID() + second.cursor.slice(36), records: second.records }),
    );
    const third = await mirror();
    expect(third.printed).toMatch(/^The cursor has expired/);
    expect(third.records).not.toHaveProperty('stray');
    expect(third.records[`geofence/${kept.id}`]).toMatchObject({ name: 'Renamed' });
  });
});
