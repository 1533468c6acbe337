import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, MINUTE, toMicros } from '../../../src/domain/time.js';
import { readBill } from '../../../src/features/costs/charging/bill-entry.js';
import { AccountRecord } from '../../../src/features/transfer/account/account-schema.js';
import { ManualClock } from '../../support/clock.js';
import { type LinkedApp, startLinkedApp, SIMULATED_VIN as vin } from '../../support/tesla.js';

const START = toMicros('2026-03-02T21:00:00Z');
const at = (minute: number) => START + minute * MINUTE;
let linked: LinkedApp;
let vehicle_id: number;

const charge = (from: number, to: number) =>
  [
    [from, 'DetailedChargeState', 'Charging'],
    [from, 'DCChargingPower', 100],
    [to, 'DetailedChargeState', 'Stopped'],
    [to, 'DCChargingPower', 0],
  ].map(([minute, field, value]) => ({ vin, field, value, ts: formatTimestamp(at(minute)) }));
const charges = async () => (await linked.app.get('/charging')).body.toReversed();
const fee = (type: string, amount: number, energy_wh: number | null, duration_s: number | null = null) => ({
  type,
  amount,
  currency: 'EUR',
  energy_wh,
  duration_s,
});
const billed_site_name = 'Hilden, Germany';
const FIRST = {
  cost: 8,
  billed_site_name,
  billed_energy_wh: 16_250,
  billed_fees: [fee('charging', 8, 16_250)],
};
const SECOND = {
  cost: 18.5,
  billed_site_name,
  billed_energy_wh: 33_000,
  billed_fees: [fee('charging', 16, 33_000), fee('parking', 2.5, null, 300)],
};

beforeAll(async () => {
  linked = await startLinkedApp({ clock: new ManualClock('2026-03-04T00:00:00Z') });
  await linked.app.ingest([...charge(0, 10), ...charge(20, 40)]);
  vehicle_id = await linked.app.vehicleId(vin);
  const bill = { vin, site: billed_site_name, currency: 'EUR' };
  linked.sim.addBilledCharge({ ...bill, from: at(0), to: at(10), energyKwh: 16.25, totalDue: 8 });
  const idle = { minutes: 5, due: 2.5 };
  linked.sim.addBilledCharge({ ...bill, from: at(20), to: at(40), energyKwh: 33, totalDue: 16, idle });
});
afterAll(() => linked.stop());

const sync = () => linked.app.post(`/vehicles/${vehicle_id}/charging-history/sync`);

test("a bill's site, energy and fees come with its charge", async () => {
  const unbilled = { billed_site_name: null, billed_energy_wh: null, billed_fees: null };
  expect(await charges()).toMatchObject([unbilled, unbilled]);
  await sync();
  expect(await charges()).toMatchObject([FIRST, SECOND]);
  const query = `{ chargingSessions { cost billed_site_name: billedSiteName billed_energy_wh: billedEnergyWh
    billed_fees: billedFees { type amount currency energy_wh: energyWh duration_s: durationS } } }`;
  expect((await linked.app.graphql(query)).data.chargingSessions).toEqual([SECOND, FIRST]);
});

test('merged charges have both bills, and each has its own again when that is undone', async () => {
  const { app } = linked;
  const [first, second] = await charges();
  const made = await app.post(`/data-repair/charging/${second.id}/merge`, { with_id: first.id });
  const both = { cost: 26.5, billed_site_name, billed_energy_wh: 49_250 };
  const fees = [...FIRST.billed_fees, ...SECOND.billed_fees];
  expect(await charges()).toMatchObject([{ ...both, billed_fees: expect.arrayContaining(fees) }]);
  await app.post(`/data-repair/edits/${made.body.edit.id}/undo`, {});
  expect(await charges()).toMatchObject([FIRST, SECOND]);

  const again = await app.post(`/data-repair/charging/${second.id}/merge`, { with_id: first.id });
  await sync();
  expect(await charges()).toMatchObject([{ ...both, billed_fees: fees }]);
  await app.post(`/data-repair/edits/${again.body.edit.id}/undo`, {});
  await sync();
  expect(await charges()).toMatchObject([FIRST, SECOND]);
});

test('a detail that cannot be read is unknown, and the bill still counts', () => {
  const times = { chargeStartDateTime: formatTimestamp(at(0)), chargeStopDateTime: formatTimestamp(at(9)) };
  const read = (line: object) =>
    readBill(1, {
      ...times,
      sessionId: 7,
      siteLocationName: 'a\0b',
      fees: [{ feeType: 'CHARGING', currencyCode: 'EUR', totalDue: 5, ...line }],
    });
  const unknown = { amount: 5, site_name: null, energy_wh: null, fees: [fee('charging', 5, null)] };
  expect(read({ uom: 'kwh', usageBase: 'many' })).toMatchObject(unknown);
  expect(read({ uom: 'min', usageBase: 0, usageTier2: 9 })).toMatchObject(unknown);
  expect(read({ uom: 'kWh', usageBase: 40, usageTier2: 24 })).toMatchObject({ energy_wh: 40_000 });
});

test('a bill from an older account export has only its total', () => {
  const span = { vin, started_at: formatTimestamp(at(0)), ended_at: formatTimestamp(at(9)) };
  expect(
    AccountRecord.parse({ kind: 'bill', ...span, session: '1', amount: 5, currency: 'EUR' }),
  ).toMatchObject({
    site_name: null,
    energy_wh: null,
    fees: null,
  });
});

test("another car's bill is left out, should the answer hold one", async () => {
  const entry = (sessionId: number, vin: string) => ({
    sessionId,
    vin,
    chargeStartDateTime: formatTimestamp(at(100)),
    chargeStopDateTime: formatTimestamp(at(110)),
    fees: [{ feeType: 'CHARGING', currencyCode: 'EUR', totalDue: 3 }],
  });
  for (const data of [[entry(8, vin), entry(9, '5YJ3E1EA7KF000002')], []])
    linked.sim.failNext('/dx/charging/history', { status: 200, body: { data } });
  expect((await sync()).body.fetched).toBe(1);
});

test('a refusal that quotes the token does not pass it on', async () => {
  const { token } = await linked.app.services.tesla.links.credential(1);
  linked.sim.failNext('/dx/charging/history', { status: 400, body: { error: `no good: ${token}` } });
  const said = JSON.stringify([(await sync()).body, (await linked.app.get('/api-logs')).body]);
  expect(said).toContain('no good: [token]');
  expect(said).not.toContain(token);
});
