import type { Window } from '../../domain/planning/index.js';
import { HOME_ZONE, PLACES } from '../car/roads.js';
import { seedCare } from './care.js';
import { callApi } from './owner.js';
import { PLANNED } from './planned-past.js';
import { seedFeed } from './planning.js';

const HOME_PRICES = {
  cost_per_kwh: 0.31,
  tariffs: [
    { cost_per_kwh: 0.18, start_time: '23:00', end_time: '07:00' },
    { cost_per_kwh: 0.52, start_time: '16:00', end_time: '21:00', weekdays: [1, 2, 3, 4, 5] },
  ],
};

const GEOFENCES = [
  { at: PLACES.sunnyvale, name: 'Sunnyvale home', ...HOME_PRICES },
  { at: PLACES.paloAlto, name: 'Palo Alto home', ...HOME_PRICES },
  { at: PLACES.santaClara, name: 'Santa Clara home', cost_per_kwh: 0.17 },
  { at: PLACES.redwoodCity, name: 'Redwood City office', cost_per_kwh: 0 },
  { at: PLACES.sanJose, name: 'San Jose office', cost_per_minute: 0.03, session_fee: 1 },
  { at: PLACES.fastCharger, name: 'King City fast charger', cost_per_kwh: 0.46 },
];

/**
 * Runs once for a data folder, when the cars are synced and their history is stored. A feature adds its
 * examples here, such as geofences at the cars' `PLACES`, or rules.
 */
export async function seedDemo(appUrl: string, history: Window): Promise<void> {
  await callApi(appUrl, 'PUT', '/settings', {
    timezone: HOME_ZONE,
    currency: 'USD',
    electricity_price: 0.28,
  });
  await callApi(appUrl, 'PUT', '/gas-price/config', {
    price: 4.6,
    unit: 'gallon',
    currency: 'USD',
    recorded_at: '2020-01-01T00:00:00Z',
  });
  const feedId = await seedFeed(appUrl, history);
  for (const { at, ...geofence } of GEOFENCES) {
    await callApi(appUrl, 'POST', '/geofences', {
      ...geofence,
      latitude: at.latitude,
      longitude: at.longitude,
      radius: 150,
      ...(at === PLANNED.place && { price_feed_id: feedId }),
    });
  }
  await seedCare(appUrl);
  const [car] = (await callApi(appUrl, 'GET', '/vehicles')) as { id: number }[];
  const presets = (await callApi(appUrl, 'GET', '/automations/presets')) as object[];
  // Off, so that no car acts behind a visitor's back.
  for (const preset of car ? presets.slice(0, 2) : [])
    await callApi(appUrl, 'POST', '/automations', { ...preset, vehicle_id: car?.id, enabled: false });
}
