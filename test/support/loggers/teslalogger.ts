import {
  changesOf,
  KM_PER_MILE,
  type Poll,
  poll,
  type Recording,
  rounded,
  sessions,
  wallClock,
} from './recording.js';

/** Its backup states no rates, so these are our own choice. */
export const TESLALOGGER_SECONDS = { driving: 5, charging: 60, otherwise: 30 };
/** What `cost_total` bills for a kWh added, in USD. */
export const TESLALOGGER_PRICES = { ac: 0.2, dc: 0.45 };

const HORSEPOWER_PER_KW = 1.35962;

type Row = Record<string, string | number | null>;
type Table = 'cars' | 'car_version' | 'charging' | 'chargingstate' | 'drivestate' | 'pos' | 'state';

const km = (miles: number, decimals: number): number => rounded(miles * KM_PER_MILE, decimals);
const withIds = (rows: Row[]): Row[] => rows.map((row, index) => ({ id: index + 1, CarID: 1, ...row }));
const idsOf = (polls: Poll[]): Map<Poll, number> => new Map(polls.map((one, index) => [one, index + 1]));

const battery = (one: Poll): Row => ({
  battery_level: one.level,
  ideal_battery_range_km: km(one.idealRange, 1),
  battery_range_km: km(one.range, 1),
  outside_temp: one.outside,
  battery_heater: 0,
});

/** The rows of TeslaLogger's tables, by column name. Times are local, with no zone. The car's id is 1. */
export function teslaLoggerRows(recording: Recording): Record<Table, Row[]> {
  const polls = poll(
    recording,
    (one) => TESLALOGGER_SECONDS[one.driving ? 'driving' : one.charging ? 'charging' : 'otherwise'],
  );
  const local = wallClock(recording.timezone);
  const date = ({ ts }: Poll): string => local(ts).slice(0, 19);
  const [drives, charges] = [sessions(polls, 'driving'), sessions(polls, 'charging')];
  const states = changesOf(polls, ({ state }) => state);
  const placed = new Set([
    ...drives.flatMap((drive) => drive.polls),
    ...charges.map(({ first }) => first),
    ...states.filter(({ state }) => state === 'online'),
  ]);
  const positions = polls.filter((one) => placed.has(one));
  const readings = charges.flatMap((charge) => charge.polls);
  const readingIds = idsOf(readings);
  const posAt = ({ ts }: Poll): number => positions.findLastIndex((one) => one.ts <= ts) + 1;

  return {
    cars: [{ id: 1, vin: recording.vin, display_name: recording.name, car_type: 'model3', wh_tr: 0.14 }],
    car_version: withIds(
      changesOf(polls, ({ version }) => version).map((one) => ({
        StartDate: date(one),
        version: one.version,
      })),
    ),
    charging: withIds(
      readings.map((one) => ({
        Datum: date(one),
        ...battery(one),
        charge_energy_added: one.added,
        charger_power: one.chargerPower,
        charger_voltage: one.volts,
        charger_phases: one.phases,
        charger_actual_current: one.amps,
      })),
    ),
    chargingstate: withIds(
      charges.map(({ first, last, polls }) => ({
        StartDate: date(first),
        EndDate: date(last),
        Pos: posAt(first),
        StartChargingID: readingIds.get(first) ?? null,
        EndChargingID: readingIds.get(last) ?? null,
        charge_energy_added: last.added,
        max_charger_power: Math.max(...polls.map((one) => one.chargerPower)),
        fast_charger_present: Number(first.fast),
        fast_charger_brand: first.fast ? 'Tesla' : '',
        cost_total: rounded(last.added * TESLALOGGER_PRICES[first.fast ? 'dc' : 'ac'], 2),
        cost_currency: 'USD',
      })),
    ),
    drivestate: withIds(
      drives.map(({ first, last, polls }) => ({
        StartDate: date(first),
        EndDate: date(last),
        StartPos: posAt(first),
        EndPos: posAt(last),
        speed_max: km(Math.max(...polls.map((one) => one.speed ?? 0)), 0),
      })),
    ),
    pos: withIds(
      positions.map((one) => ({
        Datum: local(one.ts),
        lat: one.latitude,
        lng: one.longitude,
        speed: km(one.speed ?? 0, 0),
        power: Math.round(one.power * HORSEPOWER_PER_KW),
        odometer: km(one.odometer, 6),
        ...battery(one),
        inside_temp: one.inside,
        sentry_mode: Number(one.sentry),
      })),
    ),
    state: withIds(
      states.map((one, index) => {
        const next = states[index + 1];
        const end = { EndDate: next ? date(next) : null, EndPos: next ? posAt(next) : null };
        return { state: one.state, StartDate: date(one), StartPos: posAt(one), ...end };
      }),
    ),
  };
}
