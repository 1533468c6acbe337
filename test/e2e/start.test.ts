import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createEmbeddedEnvironment } from '../support/environment.js';
import { type Outcome, runVoltrail } from '../support/process.js';
import { type Install, useInstall } from './support/install.js';

/** A refused start prints one line, with no stack, and exits 1. */
function expectRefusal({ code, stdout, stderr }: Outcome, advice: RegExp) {
  expect(stderr.trimEnd().split('\n'), stdout).toEqual([expect.stringMatching(advice)]);
  expect(code).toBe(1);
}

async function alterDatabase({ env }: Install, statement: string) {
  if (env.DATABASE_URL) {
    const client = new pg.Client(env.DATABASE_URL);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  } else {
    const db = await PGlite.create(`${env.DATA_DIR}/db`);
    await db.exec(statement).finally(() => db.close());
  }
}

test('--help lists the commands', async () => {
  const { code, stdout } = await runVoltrail({}, ['--help']);
  expect(code).toBe(0);
  for (const command of ['import', 'migrate', 'bridge']) expect(stdout).toContain(command);
});

test('a bad setting stops the start', async () => {
  expectRefusal(await runVoltrail({ PORT: 'eighty' }, []), /PORT must be a port/);
});

test('a taken HTTP port stops the start', async () => {
  const install = await useInstall();
  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const { port } = squatter.address() as AddressInfo;

  expectRefusal(await install.run([], { PORT: `${port}` }), new RegExp(`${port}.*PORT`));
});

test('a held data folder stops a second start, and the first server goes on', async () => {
  const install = await useInstall(createEmbeddedEnvironment);
  const first = await install.serve();

  expectRefusal(await install.run([]), /DATA_DIR/);
  expect((await fetch(`${first.url}/readyz`)).status).toBe(200);
});

test('a database newer than the code stops the start', async () => {
  const install = await useInstall();
  expect((await install.run(['migrate'])).code).toBe(0);
  await alterDatabase(install, 'update schema_migrations set version = version + 1');

  expectRefusal(await install.run([]), /newer.*Upgrade/);
});

test('the dirty flag stops the start until migrate --reset-dirty', async () => {
  const install = await useInstall();
  expect((await install.run(['migrate'])).code).toBe(0);
  await alterDatabase(install, 'update schema_migrations set dirty = true');

  expectRefusal(await install.run([]), /voltrail migrate --reset-dirty/);
  expect((await install.run(['migrate', '--reset-dirty'])).code).toBe(0);
  const server = await install.serve();
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});
