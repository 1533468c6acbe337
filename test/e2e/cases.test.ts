import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { asWanted, expectHistory } from '../support/expected.js';
import { newVin } from '../support/scenarios.js';

const FOLDER = new URL('../fixtures/cases/', import.meta.url);
const read = (file: string): string => readFileSync(new URL(file, FOLDER), 'utf8');

const CASES = readdirSync(FOLDER)
  .filter((file) => /\.(jsonl|csv)$/.test(file))
  .map((file) => {
    const name = file.replace(/\.\w+$/, '');
    const {
      vin,
      certainty: _,
      note: __,
      geofences = [],
      ...expected
    } = JSON.parse(read(`${name}.expected.json`));
    return { name, file, vin, geofences, expected };
  });

function inBatches(lines: string[], count: number): string[][] {
  const size = Math.ceil(lines.length / count);
  return Array.from({ length: Math.ceil(lines.length / size) }, (_, n) =>
    lines.slice(n * size, (n + 1) * size),
  );
}

const shuffled = (lines: string[]): string[] =>
  fc.sample(fc.shuffledSubarray(lines, { minLength: lines.length }), { seed: 20_260_406, numRuns: 1 }).flat();

/** History is computed after each batch. */
const ORDERS: Record<string, (lines: string[]) => string[][]> = {
  'as given': (lines) => [lines],
  reversed: (lines) => inBatches(lines.toReversed(), 3),
  shuffled: (lines) => inBatches(shuffled(lines), 4),
};

let app: TestApp;
beforeAll(async () => {
  app = await startApp({ clock: new ManualClock('2026-07-01T00:00:00Z'), env: { RATE_LIMIT_PER_MIN: '0' } });
  for (const geofence of CASES.flatMap(({ geofences }) => geofences))
    expect((await app.post('/geofences', geofence)).status).toBe(201);
});
afterAll(() => app?.stop());

async function get(path: string) {
  const { status, body } = await app.get(path);
  expect(status, path).toBe(200);
  return body;
}

async function importCsv(lines: string[]) {
  const response = await fetch(`${app.url}/api/v1/export/jobs/import?name=case.csv&timezone=UTC`, {
    method: 'POST',
    headers: { 'content-type': 'application/octet-stream' },
    body: `${lines.join('\n')}\n`,
  });
  const { id } = (await response.json()) as { id: number };
  expect(response.status).toBe(202);
  await expect.poll(async () => (await get(`/imports/${id}`)).status).toMatch(/completed|failed/);
  expect(await get(`/imports/${id}`)).toMatchObject({ status: 'completed', refused: 0 });
  await app.services.worker.drain();
}

const LISTS = {
  drives: (id: number) => get(`/drives?vehicle_id=${id}`),
  charges: (id: number) => get(`/charging?vehicle_id=${id}`),
  gaps: (id: number) => get(`/vehicles/${id}/gaps`),
};

type Row = Record<string, unknown>;
type Check = (id: number, wanted: never) => Promise<void>;

const expectLike = (actual: Row, wanted: Row) => expect(asWanted(actual, wanted)).toEqual(wanted);

const list = (kind: keyof typeof LISTS) => async (id: number, wanted: Row[]) =>
  expectHistory({ drives: [], charges: [], gaps: [], [kind]: await LISTS[kind](id) }, { [kind]: wanted });

/** How each key of an expected file is compared. */
const CHECKS: Record<string, Check> = {
  drives: list('drives'),
  charges: list('charges'),
  gaps: list('gaps'),
  async total(id, wanted: Row) {
    const charges: Record<string, number>[] = await LISTS.charges(id);
    const sumOf = (key: string) => Number(charges.reduce((sum, row) => sum + Number(row[key]), 0).toFixed(2));
    expectLike(Object.fromEntries(Object.keys(wanted).map((key) => [key, sumOf(key)])), wanted);
  },
  async route_max_latitude(id, wanted: number) {
    const [drive] = await LISTS.drives(id);
    const route = await get(`/drives/${drive.id}/route?format=geojson`);
    const points: [number, number][] = route.features.flatMap(
      ({ geometry }: { geometry: { coordinates: unknown[] } }) => geometry.coordinates,
    );
    expect(points.length).toBeGreaterThan(1);
    expect(Math.max(...points.map(([, latitude]) => latitude))).toBeLessThanOrEqual(wanted);
  },
  async current_capacity_wh(id, current_capacity_wh: unknown) {
    expectLike(await get(`/vehicles/${id}/battery`), { current_capacity_wh });
  },
  /** The estimate may be unknown, but not wrong by more than it admits. */
  async true_capacity_wh(id, wanted: number) {
    const { current_capacity_wh, uncertainty_wh } = await get(`/vehicles/${id}/battery`);
    if (current_capacity_wh === null) return;
    expect(Math.abs(current_capacity_wh - wanted)).toBeLessThanOrEqual(
      Math.max(uncertainty_wh, wanted * 0.02),
    );
  },
  async idle_drain_rate_w(id, idle_drain_rate_w: unknown) {
    expectLike(await get(`/vampire-drain/stats?vehicle_id=${id}`), { idle_drain_rate_w });
  },
};

describe.for(CASES)('$name', ({ file, vin: givenVin, expected }) => {
  test.for(Object.entries(ORDERS))('%s', async ([, deal]) => {
    const vin = newVin();
    const lines = read(file).replaceAll(givenVin, vin).trim().split('\n');
    const header = file.endsWith('.csv') ? lines.shift() : undefined;
    for (const batch of deal(lines)) {
      if (header) await importCsv([header, ...batch]);
      else await app.ingest(batch.map((line) => JSON.parse(line)));
    }
    const id = await app.vehicleId(vin);
    expect(Object.keys(CHECKS)).toEqual(expect.arrayContaining(Object.keys(expected)));
    for (const [key, wanted] of Object.entries(expected)) await CHECKS[key]?.(id, wanted as never);
  });
});
