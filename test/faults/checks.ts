import { expect, vi } from 'vitest';
import { toMicros } from '../../src/domain/time.js';
import { get, vehicleOf } from '../e2e/support/api.js';
import { type Cluster, query, type Replica } from './cluster.js';
import { post } from './traffic.js';
import { CARS, PROBE_VIN, type Reading } from './workload.js';

export function eventually<Result>(check: () => Promise<Result>): Promise<Result> {
  return vi.waitFor(check, { timeout: 75_000, interval: 250 });
}

/** Waits until `/readyz` names just these parts as down on each of the replicas. */
export async function expectDown(replicas: Replica[], parts: string[]): Promise<void> {
  const check = async ({ url }: Replica) => {
    const response = await fetch(`${url}/readyz`);
    const { checks } = (await response.json()) as { checks: Record<string, string> };
    const down = Object.keys(checks).filter((name) => checks[name] !== 'ok');
    expect(down, 'the parts that /readyz calls down').toEqual(parts);
    expect(response.status).toBe(parts.length > 0 ? 503 : 200);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  };
  await Promise.all(replicas.map((replica) => eventually(() => check(replica))));
}

/** What docs/operators/running.md has a load balancer look for must stay true, and HTTP ingest must work. */
export async function expectServing({ url }: Replica, reading: Reading): Promise<void> {
  await eventually(async () =>
    expect(await (await fetch(`${url}/readyz`)).text()).toContain('"database":"ok","schema":"ok"'),
  );
  expect(await post(url, [reading])).toBe(true);
}

export async function expectStoredOnce(database: string, acknowledged: Reading[]): Promise<void> {
  const rows = await query<{ key: string }>(
    database,
    "select vin || ' ' || field || ' ' || time_us as key from reporting.signals",
  );
  const stored = new Set(rows.map(({ key }) => key));
  const sent = new Set(acknowledged.map(({ vin, field, ts }) => `${vin} ${field} ${toMicros(ts)}`));
  const lost = [...sent].filter((key) => !stored.has(key));
  expect(lost.length, `signals lost, such as ${lost[0]}`).toBe(0);
  expect(rows.length, 'signals stored').toBe(sent.size);
  expect(await query(database, 'select * from dead_letters limit 3'), 'dead letters').toEqual([]);
}

/** The cars' signals and records, without the ids, which depend on the order of arrival. */
export async function historyIn(database: string): Promise<Record<string, unknown[]>> {
  const ofCars = `vin <> '${PROBE_VIN}'`;
  const history: Record<string, unknown[]> = {
    values: await query(
      database,
      `select vin, field, md5(string_agg(time_us || ' ' || coalesce(value::text, 'null'), ',' order by time_us))
       from reporting.signals where ${ofCars} group by 1, 2 order by 1, 2`,
    ),
  };
  for (const table of ['drives', 'charges', 'gaps', 'states']) {
    history[table] = await query(
      database,
      `select vin, to_jsonb(record) - '{id,vehicle_id,settled_at}'::text[] as record
       from ${table} record join vehicles on vehicles.id = vehicle_id where ${ofCars} order by vin, started_at`,
    );
  }
  return history;
}

export async function liveStateOn(url: string): Promise<unknown[]> {
  const read = async (vin: string) =>
    (await get<{ signals: unknown }>(url, `/vehicles/${(await vehicleOf(url, vin)).id}/live`)).signals;
  return Promise.all(CARS.map(read));
}

export async function expectLiveAgreement({ replicas: [first, second] }: Cluster): Promise<void> {
  if (!first || !second) return;
  await eventually(async () => expect(await liveStateOn(first.url)).toEqual(await liveStateOn(second.url)));
}

/** The reading goes in at one replica, and must come out of a subscription at the other. */
export async function expectRelayed(from: Replica, to: Replica, reading: Reading): Promise<void> {
  const response = await fetch(`${to.url}/api/v1/events?fields=${reading.field}`, {
    signal: AbortSignal.timeout(30_000),
  });
  await eventually(async () => expect(await post(from.url, [reading])).toBe(true));
  let heard = '';
  for await (const chunk of response.body ?? []) {
    heard += Buffer.from(chunk).toString();
    if (heard.includes(`"value":${reading.value},`)) return;
  }
  throw new Error(`The subscriber heard only: ${heard}`);
}
