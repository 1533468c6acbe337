import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { formatTimestamp, toMicros } from '../../src/domain/time.js';
import { teslaFi } from '../../src/features/transfer/imports/sources/teslafi/index.js';
import { startApp, type TestApp } from '../support/app.js';
import { expectHistory, RECORDINGS } from '../support/expected.js';

const VIN = '1YYSA1YYYFF08YYYY';
const pathOf = (name: string) => join(RECORDINGS, '../teslafi', name);

let app: TestApp;
beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app.stop());

async function upload(name: string, timezone: string) {
  const url = `${app.url}/api/v1/export/jobs/import?${new URLSearchParams({ name, timezone })}`;
  const response = await fetch(url, { method: 'POST', body: await readFile(pathOf(name)) });
  expect(response.status).toBe(202);
  const { id } = (await response.json()) as { id: number };
  const ended = async () => {
    const { body } = await app.get(`/imports/${id}`);
    return ['completed', 'failed'].includes(body.status) && body;
  };
  const job = await vi.waitUntil(ended, { timeout: 60_000, interval: 100 });
  expect(job).toMatchObject({ status: 'completed', error: null, refused: 0 });
  return job;
}

async function history() {
  const id = await app.vehicleId(VIN);
  return {
    drives: (await app.get(`/drives?vehicle_id=${id}`)).body,
    charges: (await app.get(`/charging?vehicle_id=${id}`)).body.filter(
      (charge: { inferred: boolean }) => !charge.inferred,
    ),
    gaps: (await app.get(`/vehicles/${id}/gaps`)).body,
  };
}

test('the rows of the repeated hour come in rising time', async () => {
  const options = { now: toMicros('2026-01-01T00:00:00Z'), timezone: 'Europe/Berlin' };
  const times: number[] = [];
  for await (const { signals } of teslaFi.read(pathOf('TeslaFi102019.csv'), options)) {
    times.push(
      ...signals.filter(({ field }) => field === 'Connectivity' || field === 'Odometer').map(({ ts }) => ts),
    );
  }
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  const hours = new Set(times.map((time) => formatTimestamp(time).slice(0, 13)));
  expect([...hours].slice(0, 3)).toEqual(['2019-10-26T23', '2019-10-27T00', '2019-10-27T01']);
});

test('October 2019 is taken whole, and has no drive or charge', async () => {
  const job = await upload('TeslaFi102019.csv', 'Europe/Berlin');
  try {
    expect(job.rows_taken).toBe(218);
    expect(await history()).toEqual({ drives: [], charges: [], gaps: [] });
  } finally {
    // The other files have the same VIN.
    expect((await app.post(`/imports/${job.id}/undo`)).status).toBe(200);
  }
});

test('June and July 2016 give two drives, a charge and a gap', async () => {
  const june = await upload('TeslaFi62016.csv', 'America/Los_Angeles');
  await upload('TeslaFi72016.csv', 'America/Los_Angeles');
  expectHistory(await history(), {
    drives: [
      { started_at: '2016-06-26T18:12:28Z', ended_at: '2016-06-26T18:15:28Z', distance_m: 1840 },
      { started_at: '2016-06-26T19:22:28Z', ended_at: '2016-06-26T19:34:09Z', distance_m: 5012 },
    ],
    charges: [
      {
        started_at: '2016-06-26T23:04:32Z',
        ended_at: '2016-06-27T00:14:32Z',
        energy_added_wh: 10_110,
        charger_type: 'ac',
      },
    ],
    gaps: [{ distance_m: 36_722 }],
  });
  expect(june.report.vehicles[0].source).toEqual({
    drives: 2,
    distance_m: 6167,
    charges: 1,
    energy_added_wh: 10_110,
  });
  expect((await upload('TeslaFi62016.csv', 'America/Los_Angeles')).accepted).toBe(0);
});
