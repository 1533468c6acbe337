import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Gate } from '../../../src/platform/procedure/index.js';
import { type RawSignal, startApp, type TestApp } from '../../support/app.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import type { Burst } from './client.js';

const HEADER = 'X-Forwarded-User';
const MEMBER = { [HEADER.toLowerCase()]: 'member' };
const ROWS = 20;
// Many small samples, so that the median passes over those that a compiler or the collector ran in.
const REQUESTS_PER_BURST = 2;
const WARM_UP_MS = 3000;
const ROUND_MS = 2000;

const vinOf = (index: number): string => `5YJ3E1EA7KF${100_000 + index}`;

/** A drive for each vehicle, and a page of them for the first. */
function signals(): RawSignal[] {
  const drive = (vin: string, hour: number): RawSignal[] =>
    [0, 1, 2, 3].flatMap((minute) => {
      const ts = new Date(Date.UTC(2026, 2, 2, hour, minute)).toISOString();
      const values = {
        Gear: minute < 2 ? 'ShiftStateD' : 'ShiftStateP',
        VehicleSpeed: minute < 2 ? 60 : 0,
        Odometer: 1000 + 2 * hour + Math.min(minute, 2),
      };
      return Object.entries(values).map(([field, value]) => ({ vin, field, value, ts }));
    });
  return Array.from({ length: ROWS }, (_, index) => [
    ...drive(vinOf(0), index),
    ...(index > 0 ? drive(vinOf(index), 0) : []),
  ]).flat();
}

/** Gives the paths of lists that a member may read through shares. */
async function seed(app: TestApp): Promise<string[]> {
  const admin = app.with({ [HEADER]: 'admin' });
  await admin.post('/telemetry/ingest', { signals: signals() });
  await app.services.worker.drain();
  const member = app.with(MEMBER);
  await member.get('/me');
  for (const { id } of (await admin.get('/vehicles')).body) {
    await admin.post(`/vehicles/${id}/shares`, { subject: 'member', level: 'viewer' });
  }
  const paths = ['/vehicles', `/drives?vehicle_id=${await app.vehicleId(vinOf(0))}`];
  for (const path of paths) {
    const { body } = await member.get(path);
    if (body.length !== ROWS) throw new Error(`${path} did not give ${ROWS} rows: ${JSON.stringify(body)}`);
  }
  return paths;
}

/** Runs every call as the member, unchecked, so that both sides send the database the same list query. */
async function admittingAll(gate: Gate): Promise<Gate['pass']> {
  const caller = await gate.identify({
    transport: 'rest',
    remoteAddress: '127.0.0.1',
    headers: MEMBER,
    rawHeaders: Object.entries(MEMBER).flat(),
  });
  return (_call, run) => run(caller);
}

/** Microseconds of CPU in this process, which holds the server and its database. */
async function cpuPerRequest(client: ChildProcess, burst: Burst): Promise<number> {
  const before = process.cpuUsage();
  client.send(burst);
  await once(client, 'message');
  const { user, system } = process.cpuUsage(before);
  return (user + system) / burst.requests;
}

/** Short bursts take turns, so that whatever else the machine does falls on both sides alike. */
export const run: Benchmark = async ({ rounds, scale }) => {
  // The limiter counts, but is never reached.
  const app = await startApp({
    env: { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '100000000', LOG_LEVEL: 'warn' },
  });
  const client = fork(new URL('./client.ts', import.meta.url));
  client.on('exit', (code) => code && client.emit('error', new Error('The client failed.')));
  try {
    const paths = await seed(app);
    const { gate } = app.services;
    const passes = { checked: gate.pass, unchecked: await admittingAll(gate) };

    const compare = async (path: string, milliseconds: number) => {
      const burst = { url: `${app.url}/api/v1${path}`, headers: MEMBER, requests: REQUESTS_PER_BURST };
      const pairs: Record<keyof typeof passes, number>[] = [];
      const sides = ['checked', 'unchecked'] as const;
      for (const end = performance.now() + milliseconds; performance.now() < end; ) {
        const pair = { checked: 0, unchecked: 0 };
        for (const side of pairs.length % 2 ? sides : sides.toReversed()) {
          gate.pass = passes[side];
          pair[side] = await cpuPerRequest(client, burst);
        }
        pairs.push(pair);
      }
      return pairs;
    };

    const rows: string[][] = [];
    for (const path of paths) {
      await compare(path, WARM_UP_MS);
      const pairs = await compare(path, rounds * scale * ROUND_MS);
      const lost = median(pairs.map(({ checked, unchecked }) => 1 - unchecked / checked));
      rows.push([
        `GET ${path}`,
        whole(median(pairs.map(({ unchecked }) => unchecked))),
        whole(median(pairs.map(({ checked }) => checked))),
        `${(100 * lost).toFixed(1)} %`,
        whole(pairs.length),
      ]);
    }
    printTable(['List', 'CPU µs, unchecked', 'CPU µs, checked', 'Throughput lost', 'Pairs'], rows);
  } finally {
    client.kill();
    await app.stop();
  }
};
