import { addDays } from '../../domain/calendar.js';
import { addMonths } from '../../domain/months.js';
import { callApi } from './owner.js';

const MILE = 1609.344;

type Row = { id: number; name?: string };

/** A little of each kind for the first car, dated back from the demo's today. */
export async function seedCare(appUrl: string): Promise<void> {
  const [first] = (await callApi(appUrl, 'GET', '/vehicles')) as Row[];
  if (!first) return;
  const car = `/vehicles/${first.id}`;
  const post = async (path: string, body: object) => (await callApi(appUrl, 'POST', path, body)) as Row;
  const report = (await callApi(appUrl, 'GET', `${car}/battery/report`)) as {
    made_on: string;
    odometer_m: number | null;
  };
  const { made_on: today } = report;
  const odometer = report.odometer_m ?? 0;
  const milesAgo = (miles: number): number => Math.max(0, Math.round(odometer / MILE) - miles) * MILE;
  const daysAgo = (days: number): string => `${addDays(today, -days)}T18:00:00Z`;

  const reminders = `${car}/reminders`;
  const filter = await post(reminders, { title: 'Cabin air filter', every_months: 24 });
  const rotation = await post(reminders, {
    title: 'Tyre rotation',
    due_odometer_m: odometer,
    every_m: 6250 * MILE,
  });
  await post(reminders, {
    title: 'Registration',
    due_on: addDays(today, 12),
    every_months: 12,
    notice_days: 30,
  });
  for (const service of [
    { title: 'Cabin air filter', reminder_id: filter.id, days: 300, miles: 9800, cost: 64 },
    { title: 'Tyre rotation', reminder_id: rotation.id, days: 150, miles: 4900, cost: 55 },
    { title: 'Windscreen chip repaired', days: 21, miles: 650, cost: 120 },
  ]) {
    const { days, miles, ...rest } = service;
    await post(`${car}/services`, { ...rest, done_on: addDays(today, -days), odometer_m: milesAgo(miles) });
  }

  await post(`${car}/tire-sets`, { name: 'Summer, 19 inch', mounted_at: daysAgo(90) });
  await post(`${car}/tire-sets`, { name: 'All-season, 18 inch', mounted_at: daysAgo(35) });

  const starts_on = addMonths(today, -12);
  await callApi(appUrl, 'PUT', `${car}/lease`, {
    starts_on,
    ends_on: addDays(addMonths(starts_on, 36), -1),
    allowance_m: 36_000 * MILE,
    start_odometer_m: milesAgo(12_600),
    excess_price_per_km: 250 / MILE,
  });

  const places = (await callApi(appUrl, 'GET', '/geofences')) as Row[];
  const [home, office] = ['Sunnyvale home', 'Redwood City office'].map(
    (wanted) => places.find(({ name }) => name === wanted)?.id,
  );
  const commute = { weekdays: [1, 2, 3, 4, 5], purpose: 'commute', driver: 'Alex' };
  for (const rule of [
    { name: 'To work', start_geofence_id: home, end_geofence_id: office, ...commute },
    { name: 'Back from work', start_geofence_id: office, end_geofence_id: home, ...commute },
    { name: 'Weekends', weekdays: [6, 7], purpose: 'private', driver: 'Sam' },
  ])
    await post(`${car}/drive-rules`, rule);
  // The older drives are left for the preview to find.
  await post(`${car}/drive-rules/apply`, { from: daysAgo(45) });
}
