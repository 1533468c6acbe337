// Each gives the resident memory of a server's process, in MB.
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnVoltrail, type VoltrailProcess } from '../../support/process.js';
import { MESSAGES_PER_SECOND } from '../ingest/fleet.js';
import { storeCars } from '../serving/cars.js';
import { call, committed, openStream, reach } from '../serving/client.js';
import type { Stack } from '../serving/stack.js';
import { flood, pace } from '../serving/stream.js';
import { residentMb } from '../serving/usage.js';

type Env = Record<string, string>;

const IDLE_CARS = 3;
const IDLE_DAYS = 2;
const SETTLE_MS = 5_000;

async function withServer<Result>(env: Env, use: (server: VoltrailProcess) => Promise<Result>) {
  const server = await spawnVoltrail(env);
  return use(server).finally(() => server.stop());
}

/** The peak while the fleet reports in real time. A deaf subscriber asks for every event and reads none. */
export async function steady({ mqttUrl, install }: Stack, seconds: number, { deaf = false } = {}) {
  const { base, env } = await install();
  return withServer(env, async (server) => {
    const stream = deaf ? await openStream(server, '/events') : undefined;
    await pace(mqttUrl, { base, from: 0, seconds });
    await reach(seconds * MESSAGES_PER_SECOND, () => committed(server));
    stream?.destroy();
    return residentMb(server.pid).peak;
  });
}

/** The peak while a server catches up on what the broker kept while it was down. */
export async function backlog({ mqttUrl, install }: Stack, seconds: number) {
  const { base, env } = await install();
  const epochMs = Date.now() - (1 + seconds) * 1000;
  // The broker keeps messages only for a session that it knows.
  await withServer(env, async (server) => {
    await flood(mqttUrl, { base, epochMs, from: 0, seconds: 1 });
    await reach(MESSAGES_PER_SECOND, () => committed(server));
  });
  await flood(mqttUrl, { base, epochMs, from: 1, seconds });
  return withServer(env, async (server) => {
    await reach(seconds * MESSAGES_PER_SECOND, () => committed(server));
    return residentMb(server.pid).peak;
  });
}

/** For each later start of an install whose cars have drives: shortly after its owner has had a look. */
export async function idle(env: Env, starts: number): Promise<number[]> {
  const drivesOf = async (server: VoltrailProcess, id: number) =>
    (await call<unknown[]>(server, `/vehicles/${id}/drives`)).length;
  const ids = await withServer(env, async (server) => {
    const stored = await storeCars(server, IDLE_CARS, IDLE_DAYS);
    for (const id of stored) await reach(IDLE_DAYS, () => drivesOf(server, id));
    return stored;
  });
  const sizes: number[] = [];
  while (sizes.length < starts) {
    await withServer(env, async (server) => {
      for (const id of ids) await Promise.all([call(server, `/vehicles/${id}/live`), drivesOf(server, id)]);
      await sleep(SETTLE_MS);
      sizes.push(residentMb(server.pid).now);
    });
  }
  return sizes;
}
