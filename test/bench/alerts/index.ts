import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAsync } from 'mqtt';
import { restClient } from '../../support/app.js';
import { startMosquitto, startPostgres } from '../../support/servers.js';
import { startRole } from '../ingest/child.js';
import { type Arena, query, voltrailOnServers } from '../ingest/contenders.js';
import { CARS, MESSAGES_PER_SECOND } from '../ingest/fleet.js';
import { type Benchmark, median, printTable, whole } from '../report.js';

const SECONDS = 10;
const LATENCY_SAMPLES = 15;

/** Most watch fields that change every second, and none fires. */
const RULES = [
  { type: 'battery_low', threshold: 10 },
  { type: 'battery_low', threshold: 20 },
  { type: 'speed_limit', threshold: 40 },
  { type: 'speed_limit', threshold: 50 },
  { type: 'geofence_enter' },
  { type: 'geofence_exit' },
  { type: 'sentry_mode' },
  { type: 'drive_ended' },
  { type: 'charge_complete' },
  { type: 'tire_pressure_low', threshold: 200_000 },
];

type Api = ReturnType<typeof restClient>;

async function create(api: Api, path: string, body: object) {
  const reply = await api.post(path, body);
  if (reply.status !== 201) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
  return reply.body.id;
}

async function addRules(api: Api) {
  const vehicle_ids = (await api.get('/vehicles')).body.map(({ id }: { id: number }) => id);
  const group_id = await create(api, '/groups', { name: 'All', vehicle_ids });
  await create(api, '/geofences', { name: 'Far', latitude: 10, longitude: 10, radius: 100 });
  for (const rule of RULES)
    await create(api, '/alerts/rules', { name: rule.type, threshold: 0, group_id, ...rule });
}

async function caughtUp({ databaseUrl }: Arena) {
  const waiting = 'select from vehicle_work where dirty_from is not null or claimed_from is not null limit 1';
  while ((await query(databaseUrl, waiting)).length > 0) await sleep(100);
}

/** Milliseconds from publishing a signal until the webhook has its alert, on the otherwise idle fleet. */
async function latencies(api: Api, { mosquittoUrl, base }: Arena) {
  const receiver = createServer((_request, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await create(api, '/notifications', { name: 'Bench', type: 'webhook', config: { url } });
  const client = await connectAsync(mosquittoUrl);
  const times: number[] = [];
  for (const { vin } of (await api.get(`/vehicles?limit=${LATENCY_SAMPLES}`)).body) {
    const began = performance.now();
    const arrived = once(receiver, 'request', { signal: AbortSignal.timeout(30_000) });
    client.publish(`${base}/${vin}/v/Soc`, JSON.stringify({ value: 17, ts: new Date().toISOString() }), {
      qos: 1,
    });
    await arrived;
    times.push(performance.now() - began);
    await sleep(300);
  }
  await client.endAsync();
  receiver.close().closeAllConnections();
  return times;
}

/** An install with the fleet in it, which takes further stretches of the stream on request. */
async function openSide(postgresUrl: string, mosquittoUrl: string, epochMs: number) {
  const base = `bench_${randomBytes(4).toString('hex')}`;
  await query(postgresUrl, `create database ${base}`);
  const databaseUrl = Object.assign(new URL(postgresUrl), { pathname: base }).href;
  const arena = { base, databaseUrl, mosquittoUrl };
  const server = await voltrailOnServers(arena);
  const publisher = await startRole('publisher', server.mqttUrl);
  let from = 0;
  async function stream(seconds: number) {
    await publisher.call('prepare', { base, epochMs, from, seconds });
    from += seconds;
    const began = performance.now();
    const speed = () => (seconds * MESSAGES_PER_SECOND * 1000) / (performance.now() - began);
    await publisher.call('publish');
    await server.reach(from * MESSAGES_PER_SECOND);
    const stored = speed();
    await caughtUp(arena);
    return { stored, judged: speed() };
  }
  const results: Awaited<ReturnType<typeof stream>>[] = [];
  const stop = () => Promise.all([publisher.stop(), server.stop()]);
  return { arena, api: restClient(() => server.url), stream, results, stop };
}

export const run: Benchmark = async ({ rounds, scale }) => {
  console.log(`Alerts: ${RULES.length} rules on each of ${whole(CARS)} cars`);
  const seconds = Math.ceil(SECONDS * scale);
  const [postgres, mosquitto] = await Promise.all([startPostgres(), startMosquitto()]);
  const open = () => openSide(postgres.url, mosquitto.url, Date.now() - (rounds * seconds + 1) * 1000);
  const sides = await Promise.all([open(), open()]);
  const [, ruled] = sides;
  try {
    await Promise.all(sides.map((side) => side.stream(1)));
    await addRules(ruled.api);
    await caughtUp(ruled.arena);
    // The sides take turns, so that a change in the machine's load touches both.
    for (let round = 1; round <= rounds; round++) {
      for (const side of sides) side.results.push(await side.stream(seconds));
      console.error(
        `  round ${round}: ${sides.map(({ results }) => whole(results.at(-1)?.stored ?? 0)).join(' against ')}`,
      );
    }
    const row = (title: string, key: 'stored' | 'judged') => {
      const [plain = 0, withRules = 0] = sides.map(({ results }) => median(results.map((one) => one[key])));
      return [title, whole(plain), whole(withRules), `${(100 * (1 - withRules / plain)).toFixed(1)} %`];
    };
    printTable(
      ['Messages a second, until', 'No rules', 'With rules', 'Lost'],
      [row('stored', 'stored'), row('history and rules have caught up', 'judged')],
    );
    const times = await latencies(ruled.api, ruled.arena);
    console.log(
      `Signal to webhook: median ${whole(median(times))} ms, slowest ${whole(Math.max(...times))} ms`,
    );
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
    await Promise.all([postgres.stop(), mosquitto.stop()]);
  }
};
