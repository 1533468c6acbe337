import type { Sql } from '../../../src/platform/database/index.js';
import type { RawSignal, TestApp } from '../../support/app.js';
import { CommutingCar, HOME, YEAR_START_MS } from '../../support/year.js';

const DAY_MS = 86_400_000;
const HISTORY_TABLES = ['signals', 'drives', 'charges', 'gaps', 'states', 'software_changes'];

export const vinOf = (index: number): string => `5YJ3E1EA7KF${100_000 + index}`;

/** Something for each kind of reading, once a day. */
function readings(vin: string, day: number): RawSignal[] {
  const ts = new Date(YEAR_START_MS + day * DAY_MS + 1000).toISOString();
  const values = {
    TpmsPressureFl: 2.9 + (day % 3) / 40,
    DiStatorTempF: 20 + (day % 9),
    InsideTemp: 15 + (day % 7),
    Locked: day % 2 === 0,
    SentryMode: day % 2 === 0 ? 'SentryModeStateArmed' : 'SentryModeStateOff',
    MediaAudioVolume: day % 10,
    ExteriorColor: 'Red',
    AutomaticEmergencyBrakingOff: day % 2 === 0,
    Setting24HourTime: day % 2 === 0,
    Version: `2025.${Math.floor(day / 5)}.1`,
  };
  return Object.entries(values).map(([field, value]) => ({ vin, field, value, ts }));
}

export async function recordYear(app: TestApp): Promise<void> {
  await app.post('/geofences', { name: 'Home', ...HOME, radius: 100, cost_per_kwh: 0.3 });
  const { vin, signals } = new CommutingCar(vinOf(0), 365);
  await app.ingest([...signals, ...Array.from({ length: 365 }, (_, day) => readings(vin, day)).flat()]);
}

function shifted({ name, type }: { name: string; type: string }): string {
  if (type === 'timestamp with time zone') return `"${name}" - back * interval '8760 hours'`;
  return ['ts', 'settled_at'].includes(name) ? `"${name}" - back * 365 * ${DAY_MS}000` : `"${name}"`;
}

/** Repeats the recorded year in each of the years before it. */
export async function addEarlierYears(db: Sql, years: number): Promise<void> {
  for (const table of HISTORY_TABLES) {
    const columns = await db.query<{ name: string; type: string }>(
      `select column_name as name, data_type as type from information_schema.columns
       where table_schema = 'public' and table_name = $1 and is_identity = 'NO' and is_generated = 'NEVER'`,
      [table],
    );
    await db.query(
      `insert into ${table} (${columns.map(({ name }) => `"${name}"`)})
       select ${columns.map(shifted)} from generate_series(1, $1::bigint) back, ${table}
       ${columns.some(({ name }) => name === 'ended_at') ? 'where ended_at is not null' : ''} order by back desc on conflict do nothing`,
      [years],
    );
  }
  await db.query('vacuum analyze');
}
