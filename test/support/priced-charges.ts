import { expect } from 'vitest';
import { formatTimestamp, HOUR, toMicros } from '../../src/domain/time.js';
import type { Reply, TestApp } from './app.js';

export const HOME = { latitude: 52.5, longitude: 13.4 };
/** Hours count from here. In Berlin, the hour from 02:00 comes twice on the fifth night, at 96 and 97. */
const START = toMicros('2026-10-21T00:00:00Z');
export const at = (hour: number) => START + hour * HOUR;
export const time = (hour: number) => formatTimestamp(at(hour));
export const OWNERS = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' };

export async function ok(reply: Promise<Reply>) {
  const { status, body } = await reply;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

let owners = 0;

/** A new user in Berlin, with a car and a push feed in euros. The app needs the settings `OWNERS`. */
export async function newOwner(app: TestApp, settings: object = {}) {
  const name = `owner${++owners}`;
  const vin = `5YJ3E1EA7KF${String(owners).padStart(6, '0')}`;
  const api = app.as(name);
  await ok(api.put('/settings', { timezone: 'Europe/Berlin', currency: 'EUR', ...settings }));
  const send = (frames: [hour: number, values: object][]) =>
    app.ingest(
      frames.flatMap(([hour, values]) =>
        Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: time(hour) })),
      ),
      app.as('admin'),
    );
  await send([[-100, { Location: HOME }]]);
  const vehicleId = await app.vehicleId(vin);
  await ok(app.as('admin').put(`/admin/vehicles/${vehicleId}/owner`, { subject: name }));
  const newFeed = async (fields: object = {}): Promise<number> =>
    (await ok(api.post('/price-feeds', { name: 'Market', source: 'push', currency: 'EUR', ...fields }))).id;
  const feedId = await newFeed();
  const charges = async () => (await ok(api.get(`/charging?vehicle_id=${vehicleId}`))).toReversed();

  return {
    ...{ name, vin, api, vehicleId, feedId, send, newFeed, charges },
    costs: async () => (await charges()).map(({ cost }: { cost: number | null }) => cost),
    place: async (fields: object): Promise<number> =>
      (await ok(api.post('/geofences', { name: 'Home', ...HOME, radius: 100, ...fields }))).id,
    /** One price an hour. Null leaves a hole. */
    push: (hour: number, prices: (number | null)[], id = feedId) =>
      ok(
        api.put(`/price-feeds/${id}/prices`, {
          prices: prices.flatMap((price_per_kwh, i) =>
            price_per_kwh === null ? [] : { start: time(hour + i), end: time(hour + i + 1), price_per_kwh },
          ),
        }),
      ),
    /** A plug-in at home, with one power in kW for each hour. */
    charge: (hour: number, powers: number[]) =>
      send([
        [hour, { Location: HOME, DetailedChargeState: 'DetailedChargeStateCharging' }],
        ...powers.map((kw, i): [number, object] => [hour + i, { ACChargingPower: kw }]),
        [
          hour + powers.length,
          { DetailedChargeState: 'DetailedChargeStateDisconnected', ACChargingPower: 0 },
        ],
      ]),
  };
}
