import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Sample, SignalValue } from '../../../src/domain/signals/types.js';
import { formatTimestamp, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import { markDirty } from '../../../src/signals/index.js';
import { type Reply, startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { journeys } from '../../support/journeys.js';
import { newVin } from '../../support/scenarios.js';

const clock = new ManualClock('2026-12-01T00:00:00Z');
let app: TestApp;
beforeAll(async () => {
  app = await startApp({ clock, env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app.stop());

// Checkpoints lie at 06:00, 12:00 and so on: minute 30 is on one.
const START = toMicros('2026-03-02T05:30:00Z');
const at = (minute: number) => formatTimestamp(START + minute * MINUTE);
const say = (minute: number, values: Record<string, SignalValue>, start = START): Sample[] =>
  Object.entries(values).map(([field, value]) => ({ field, value, ts: start + minute * MINUTE }));
const gauges = (km: number, chargedWh = 0) => ({
  Odometer: 1e6 + km * 1000,
  EnergyRemaining: 60_000 - km * 150 + chargedWh,
});

/** Drives of 10 and 20 km with a gap of 5 km between them, and two charges of 6 and 2 kWh. */
const DAY = [
  say(-5, { ...gauges(0), Gear: 'P', DCChargingEnergyIn: 0 }),
  say(0, { ...gauges(0), Gear: 'D', VehicleSpeed: 10 }),
  say(5, { ...gauges(2), VehicleSpeed: 12 }),
  say(7, { ...gauges(6), VehicleSpeed: 30 }),
  say(10, { ...gauges(10), Gear: 'P', VehicleSpeed: 0 }),
  say(20, { ...gauges(15), Gear: 'P' }),
  say(25, { Gear: 'P' }),
  say(40, { ...gauges(15), Gear: 'D', VehicleSpeed: 20 }),
  say(50, { ...gauges(27), VehicleSpeed: 25 }),
  say(60, { ...gauges(35), Gear: 'P', VehicleSpeed: 0 }),
  say(330, { DetailedChargeState: 'Charging', ACChargingPower: 7000 }),
  say(350, { ...gauges(35, 2200), DCChargingEnergyIn: 2200 }),
  say(385, {
    ...gauges(35, 6000),
    DCChargingEnergyIn: 6000,
    DetailedChargeState: 'Stopped',
    ACChargingPower: 0,
  }),
  say(388, { Gear: 'P' }),
  say(400, { DetailedChargeState: 'Charging', ACChargingPower: 7000 }),
  say(420, {
    ...gauges(35, 8000),
    DCChargingEnergyIn: 8000,
    DetailedChargeState: 'Complete',
    ACChargingPower: 0,
  }),
  ...[430, 800, 1200, 1600].map((minute) => say(minute, { Gear: 'P' })),
].flat();

function ok({ status, body }: Reply) {
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
}

async function carWith(samples: Sample[]) {
  const vin = newVin();
  const hear = async (more: Sample[]) => {
    await app.services.intake.append(
      more.map((sample) => ({ ...sample, vin })),
      'stream',
    );
    await app.services.worker.drain();
  };
  await hear(samples);
  const id = await app.vehicleId(vin);
  const rows = async (table: string): Promise<Reply['body'][]> =>
    app.services.db.query(`select * from ${table} where vehicle_id = $1 order by started_at`, [id]);
  const history = async () => ({
    drives: await rows('drives'),
    charges: await rows('charges'),
    gaps: await rows('gaps'),
  });
  const recomputeAll = async () => {
    await app.services.db.query('delete from timeline_checkpoints where vehicle_id = $1', [id]);
    await markDirty(app.services.db, [id]);
    await app.services.worker.drain();
  };
  return { id, vin, hear, history, recomputeAll };
}

const repair = async (path: string, body: object = {}) => ok(await app.post(`/data-repair/${path}`, body));
const undo = (made: { edit: { id: number } }) => repair(`edits/${made.edit.id}/undo`);

it('merges drives over a gap and a checkpoint, keeps that through late data, and undoes it', async () => {
  const car = await carWith(DAY);
  const ids = (await car.history()).drives.map(({ id }) => id);
  for (const id of ids) ok(await app.patch(`/drives/${id}`, { notes: `Note ${id}`, tags: [`t${id}`] }));
  const original = await car.history();
  const made = await repair(`drive/${ids[0]}/merge`);
  expect(made.records).toMatchObject([
    { kind: 'drive', distance_m: 35_000, energy_wh: 5250, duration_s: 3600 },
  ]);
  const edited = await car.history();
  expect(edited.drives[0].tags).toHaveLength(2);
  for (const minute of [45, 3, 900]) {
    await car.hear(say(minute, { CabinOverheatProtectionMode: 'Off' }));
    expect(await car.history()).toEqual(edited);
  }
  await undo(made);
  expect(await car.history()).toEqual(original);
  expect(ok(await app.get(`/data-repair/edits?vehicle_id=${car.id}`))).toEqual([]);
});

it('previews a merge, and warns of a charge between the drives and of purposes that differ', async () => {
  const car = await carWith([
    ...DAY,
    ...say(1700, { ...gauges(35, 8000), Gear: 'D', VehicleSpeed: 10 }),
    ...say(1710, { ...gauges(40, 8000), Gear: 'P', VehicleSpeed: 0 }),
  ]);
  const [first, second, third] = (await car.history()).drives.map(({ id }) => id);
  const preview = async (path: string) => ok(await app.get(`/data-repair/${path}`));
  for (const [id, purpose] of [
    [first, 'business'],
    [second, 'business'],
    [third, 'private'],
  ])
    ok(await app.patch(`/drives/${id}`, { purpose }));
  const original = await car.history();

  const harmless = await preview(`drive/${first}/merge/preview`);
  expect(harmless).toMatchObject({ before: [{ id: first }, { kind: 'gap' }, { id: second }], warnings: [] });
  expect((await preview(`drive/${third}/merge/preview?with_id=${first}`)).warnings).toMatchObject([
    { code: 'charge_between', records: original.charges.map(({ id }) => ({ id })) },
    { code: 'purposes_differ', message: expect.stringContaining('business and private') },
  ]);
  expect(await preview(`charging/${original.charges[0].id}/merge/preview`)).toMatchObject({
    after: [{ energy_wh: 8000 }],
    warnings: [],
  });
  expect(await car.history()).toEqual(original);
  expect((await repair(`drive/${first}/merge`)).records).toEqual([
    { ...harmless.after[0], id: expect.any(Number) },
  ]);
});

it.each([8000, 12_500, null])(
  'accounts for a distance corrected to %s m in every total and file',
  async (metres) => {
    const car = await carWith(DAY);
    const [{ id }] = (await car.history()).drives;
    ok(await app.put(`/data-repair/drive/${id}`, { distance_m: metres }));
    const read = async (path: string) => ok(await app.get(`${path}vehicle_id=${car.id}`));
    const correction = 10_000 - (metres ?? 0);
    const totals = { distance_m: 30_000 - correction, distance_correction_m: correction };
    expect(await read('/logbook/totals?')).toMatchObject([totals]);
    expect(await read('/analytics/fleet?')).toMatchObject({ ...totals, unseen_distance_m: 5000 });
    expect(await read('/export/logbook?format=json&')).toMatchObject([
      {
        kind: 'drive',
        distance: metres && metres / 1000,
        start_odometer: 1000,
        end_odometer: 1010,
        unit: 'km',
      },
      { kind: 'correction', drive_id: id, distance: correction / 1000, purpose: null },
      { kind: 'gap', distance: 5 },
      { kind: 'drive', distance: 20 },
    ]);
  },
);

it('measures the parts of a split in the log, and undoes edits from the last', async () => {
  const car = await carWith(DAY);
  const original = await car.history();
  const split = await repair(`drive/${original.drives[0].id}/split`, { at: at(5) });
  expect((await car.history()).drives.slice(0, 2)).toMatchObject([
    { distance_m: 2000, energy_used_wh: 300, max_speed_mps: 12, end_odometer_m: 1_002_000 },
    { distance_m: 8000, energy_used_wh: 1200, max_speed_mps: 30, start_odometer_m: 1_002_000 },
  ]);
  const charge = await repair(`charging/${original.charges[0].id}/split`, { at: at(350) });
  expect(charge.records).toMatchObject([{ energy_wh: 2200 }, { energy_wh: 3800 }]);
  const fixed = ok(
    await app.put(`/data-repair/drive/${split.records[0].id}`, { energy_used_wh: 333, ended_at: at(4) }),
  );
  expect(fixed.records).toMatchObject([{ energy_wh: 333, duration_s: 240 }]);
  expect((await app.post(`/data-repair/edits/${split.edit.id}/undo`, {})).body.code).toBe(
    'repair_later_edit',
  );
  for (const made of [fixed, split, charge]) await undo(made);
  expect(await car.history()).toEqual(original);
});

it('gives typed costs back after a merge or a hiding', async () => {
  const car = await carWith(DAY);
  const [first, second] = (await car.history()).charges;
  ok(await app.put(`/charging/${first.id}`, { cost: 3 }));
  ok(await app.put(`/charging/${second.id}`, { cost: 1.5 }));
  const original = await car.history();
  const merged = await repair(`charging/${second.id}/merge`, { with_id: first.id });
  expect((await car.history()).charges).toMatchObject([{ cost: 4.5, energy_added_wh: 8000 }]);
  const hidden = ok(await app.request('DELETE', `/data-repair/charging/${first.id}`, { reason: 'Not mine' }));
  expect(ok(await app.get(`/charging?vehicle_id=${car.id}`))).toEqual([]);
  for (const made of [hidden, merged]) await undo(made);
  expect(await car.history()).toEqual(original);
});

it('reports a gap until it is a drive, and refuses edits that cannot be', async () => {
  const car = await carWith(DAY);
  const { drives, gaps } = await car.history();
  const findings = async () => ok(await app.get(`/data-repair/report?vehicle_id=${car.id}`)).findings;
  expect(await findings()).toMatchObject([{ problem: 'gap', record: { id: gaps[0].id, distance_m: 5000 } }]);
  const made = await repair(`gap/${gaps[0].id}/to-drive`, { started_at: at(12) });
  expect(made.records).toMatchObject([{ kind: 'drive', distance_m: 5000, energy_wh: 750, duration_s: 480 }]);
  ok(await app.put(`/data-repair/drive/${drives[0].id}`, { energy_used_wh: 20_000 }));
  expect(await findings()).toMatchObject([{ problem: 'doubtful_energy', record: { id: drives[0].id } }]);

  const path = `/data-repair/drive/${drives[0].id}`;
  const refusals = [
    await app.post(`${path}/split`, { at: at(11) }),
    await app.post(`${path}/close`, { ended_at: at(45) }),
    await app.post(`${path}/merge`, { with_id: drives[0].id }),
    await app.put(path, {}),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([400, 409, 400, 400]);
});

it('reports an open drive only when it has gone quiet', async () => {
  const start = clock.now() - 20 * MINUTE;
  const driving = (minute: number) => say(minute, { ...gauges(minute), Gear: 'D', VehicleSpeed: 17 }, start);
  const car = await carWith([0, 5, 10].flatMap(driving));
  const open = async () => ok(await app.get(`/data-repair/report?vehicle_id=${car.id}&problem=open`));
  expect(await open()).toMatchObject({ counts: { open: 1 }, findings: [{ record: { kind: 'drive' } }] });
  await car.hear([14, 19].flatMap(driving));
  expect((await car.history()).drives).toMatchObject([{ ended_at: null }]);
  expect(await open()).toMatchObject({ counts: { open: 0 }, findings: [] });
});

it('closes an open drive, which stays closed while the car goes on', async () => {
  const start = clock.now() - 20 * MINUTE;
  const car = await carWith(
    [0, 5, 10].flatMap((minute) => say(minute, { ...gauges(minute), Gear: 'D', VehicleSpeed: 17 }, start)),
  );
  const [open] = ok(await app.get(`/data-repair/stale-sessions?vehicle_id=${car.id}`)).stale_drives;
  const input = {
    ended_at: formatTimestamp(start + 5 * MINUTE),
    rule: 'manual',
    expected_stored_ended_at: null,
  };
  const { after } = await repair(`drive/${open.id}/preview`, input);
  expect(after).toMatchObject([
    { kind: 'drive', distance_m: 5000 },
    { kind: 'gap', distance_m: 5000 },
  ]);
  expect((await car.history()).drives[0].ended_at).toBeNull();
  await repair(`drive/${open.id}/close`, input);
  expect((await app.post(`/data-repair/drive/${open.id}/close`, input)).body.code).toBe('repair_stale');
  await car.hear(say(18, gauges(18), start));
  expect(await car.history()).toMatchObject({
    drives: [{ id: open.id, distance_m: 5000 }],
    gaps: [{ distance_m: 13_000 }],
  });
});

it('previews a recomputation without writing, and then carries it out', async () => {
  const car = await carWith(DAY);
  const original = await car.history();
  await app.services.db.query('update drives set distance_m = 1 where id = $1', [original.drives[0].id]);
  await app.services.db.query('delete from gaps where vehicle_id = $1', [car.id]);
  const damaged = await car.history();
  const range = { vehicle_id: car.id, from: at(0), to: at(60) };
  const expected = { added: [{ kind: 'gap' }], changed: [{ fields: ['distance_m'] }], removed: [] };
  expect(await repair('recompute', { ...range, preview: true })).toMatchObject(expected);
  expect(await car.history()).toEqual(damaged);
  expect(await repair('recompute', range)).toMatchObject(expected);
  expect(await car.history()).toMatchObject({ drives: original.drives, gaps: [{ distance_m: 5000 }] });
});

it('keeps any edits and the odometer through any recomputing, and undoes them all', async () => {
  const choice = fc.tuple(fc.constantFrom('merge', 'split', 'close', 'hide', 'to-drive'), fc.nat(20));
  let edits = 0;
  const property = fc.asyncProperty(
    journeys,
    fc.array(choice, { minLength: 4, maxLength: 6 }),
    async ({ samples, truth }, choices) => {
      // A checkpoint falls into the middle of the journey.
      const shift = START + HOUR / 2 - (samples[samples.length >> 1]?.ts ?? 0);
      const car = await carWith(samples.map((sample) => ({ ...sample, ts: sample.ts + shift })));
      const original = await car.history();
      const made = [];
      for (const [action, pick] of choices) {
        const { drives, charges, gaps } = await car.history();
        const [path, rows] =
          action === 'to-drive' ? ['gap', gaps] : pick % 4 === 0 ? ['charging', charges] : ['drive', drives];
        const row = rows[pick % rows.length];
        if (!row) continue;
        const middle = formatTimestamp(Math.round((toMicros(row.started_at) + toMicros(row.ended_at)) / 2));
        const url = `/data-repair/${path}/${row.id}`;
        const body = action === 'split' ? { at: middle } : action === 'close' ? { ended_at: middle } : {};
        const reply = await (action === 'hide'
          ? app.request('DELETE', url, { reason: 'Test' })
          : app.post(`${url}/${action}`, body));
        if (action !== 'merge' || reply.status === 200) made.push(ok(reply));
        else expect([400, 409]).toContain(reply.status);
      }
      edits += made.length;
      const edited = await car.history();
      expect([...edited.drives, ...edited.gaps].reduce((sum, row) => sum + row.distance_m, 0)).toBeCloseTo(
        truth.odometer_m,
        1,
      );
      for (const [from, to] of [
        [31, 32],
        [0, 1],
        [2000, 2001],
      ] as const) {
        const found = await repair('recompute', { vehicle_id: car.id, from: at(from), to: at(to) });
        expect(found).toMatchObject({ added: [], changed: [], removed: [] });
      }
      await car.recomputeAll();
      expect(await car.history()).toEqual(edited);
      for (const one of made.reverse()) await undo(one);
      expect(await car.history()).toEqual(original);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 3, endOnFailure: true });
  expect(edits).toBeGreaterThan(3);
});

it('replays dead letters as history that no rule reads, and discards others', async () => {
  const vin = newVin();
  ok(
    await app.post('/telemetry/ingest', {
      signals: [
        { vin, field: 'Soc', value: 50 },
        { vin, field: 'Soc' },
      ],
    }),
  );
  const letters = async () =>
    ok(await app.get(`/telemetry/dead-letters?vin=${vin}`)).map(({ id }: { id: number }) => id);
  const [valueless, timeless] = await letters();
  expect((await repair('dead-letters/replay', { ids: [timeless] })).failed).toMatchObject([
    { code: 'missing_ts' },
  ]);
  expect(
    await repair('dead-letters/replay', { ids: [timeless, valueless], ts: formatTimestamp(clock.now()) }),
  ).toMatchObject({
    replayed: [timeless],
    failed: [{ id: valueless, code: 'invalid_value' }],
    accepted: 1,
  });
  const id = await app.vehicleId(vin);
  const read = (withoutImports: boolean) =>
    app.services.signalLog.read(id, ['Soc'], { limitPerField: 5, withoutImports });
  expect((await read(false)).get('Soc')).toMatchObject([{ value: 50 }]);
  expect((await read(true)).size).toBe(0);
  expect(await repair('dead-letters/discard', { ids: [timeless, valueless] })).toEqual({ discarded: 1 });
  expect(await letters()).toEqual([]);
});
