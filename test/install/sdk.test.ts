import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/project.js';
import { startApp } from '../support/app.js';
import { launch } from '../support/process.js';

const VIN = '5YJ3E1EA7KF000001';
const PRELUDE = `import { createClient, VehiclesDocument } from '@voltrail/client';`;

let project: string;

async function npm(cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await launch('npm', args, { cwd }).exited;
  expect(code, stdout + stderr).toBe(0);
}

async function compile(url: string, source: string) {
  await writeFile(
    join(project, 'main.ts'),
    `${PRELUDE} const client = createClient({ url: '${url}' });\n${source}`,
  );
  return launch(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], { cwd: project }).exited;
}

beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), 'voltrail-sdk-'));
  await npm(
    join(root, 'clients/typescript'),
    'pack',
    '--ignore-scripts=false',
    '--pack-destination',
    project,
  );
  const [tarball] = await readdir(project);
  await writeFile(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', types: [] };
  await writeFile(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await npm(project, 'install', '--offline', '--no-audit', `./${tarball}`);
});
afterAll(() => rm(project, { recursive: true, force: true }));

test('the packed SDK brings no other package', async () => {
  expect((await readdir(join(project, 'node_modules'))).filter((name) => name[0] !== '.')).toEqual([
    '@voltrail',
  ]);
});

test('it type-checks, makes a call and receives a live signal', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const report = (value: number) =>
    app.ingest([{ vin: VIN, field: 'Soc', value, ts: new Date().toISOString() }]);
  await report(70);
  const compiled = await compile(
    app.url,
    `export const typed = () => [client.command(1, 'set_charge_limit', { percent: 80 }), client.command(1, 'lock')];
    const [vehicle] = await client.vehicles.list();
    console.log(vehicle.vin);
    for await (const { field, value } of client.events.signals({ vehicle_id: vehicle.id })) {
      console.log(field, value);
      break;
    }`,
  );
  expect(compiled).toMatchObject({ code: 0, stdout: '' });

  const program = launch(process.execPath, ['main.js'], { cwd: project });
  let finished = false;
  const exited = program.exited.finally(() => {
    finished = true;
  });
  // Nothing is replayed, so the car reports until the subscriber has heard it.
  let reports = 0;
  await expect.poll(() => report(71 + (reports++ % 9)).then(() => finished)).toBe(true);
  expect(await exited).toMatchObject({ code: 0, stdout: expect.stringMatching(`^${VIN}\nSoc 7[1-9]\n$`) });
});

test.each([
  `client.command(1, 'set_charge_limit', { percent: '80' })`,
  `client.command(1, 'set_charge_limit', { limit: 80 })`,
  `client.command(1, 'set_charge_limit')`,
  `client.command(1, 'lock', { percent: 80 })`,
  `client.command(1, 'fly')`,
  `client.drives.list({ limit: 'all' })`,
  `client.pages('commands.list')`,
  `client.graphql(VehiclesDocument, { limit: '1' })`,
  `(await client.graphql(VehiclesDocument)).vehicles[0].colour`,
])('%s is a compile error', async (source) => {
  const { stdout } = await compile('http://localhost', source);
  expect(stdout).toMatch(/^main\.ts\(2,\d+\): error TS/);
});
