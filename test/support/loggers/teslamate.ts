import { HOUR, MINUTE } from '../../../src/domain/time.js';
import { Tables } from '../teslamate/logger.js';
import {
  changesOf,
  KM_PER_MILE,
  type Poll,
  poll,
  type Recording,
  rounded,
  type Session,
  sessions,
  wallClock,
} from './recording.js';

export const TESLAMATE_SECONDS = { driving: 2.5, idle: 15, resting: 30, charging: 20 };

const utc = wallClock('UTC');
const km = (miles: number, decimals: number): number => rounded(miles * KM_PER_MILE, decimals);

function secondsAfter(one: Poll): number {
  if (one.driving) return TESLAMATE_SECONDS.driving;
  if (one.charging)
    return Math.min(TESLAMATE_SECONDS.charging, Math.max(5, Math.round(250 / one.chargerPower)));
  return one.state !== 'online' || one.sentry ? TESLAMATE_SECONDS.resting : TESLAMATE_SECONDS.idle;
}

const battery = (one: Poll) => ({
  date: utc(one.ts),
  battery_level: one.level,
  usable_battery_level: one.level,
  rated_battery_range_km: km(one.range, 2),
  ideal_battery_range_km: km(one.idealRange, 2),
  outside_temp: one.outside,
});

const position = (one: Poll) => ({
  ...battery(one),
  car_id: 1,
  latitude: one.latitude,
  longitude: one.longitude,
  odometer: km(one.odometer, 6),
  speed: one.speed === null ? null : km(one.speed, 0),
  power: one.power,
  inside_temp: one.inside,
  is_climate_on: one.climate,
});

const span = ({ first, last }: Session) => ({
  car_id: 1,
  start_date: utc(first.ts),
  end_date: utc(last.ts),
  duration_min: Math.round((last.ts - first.ts) / MINUTE),
});

function addDrive(tables: Tables, drive: Session): void {
  const drive_id = tables.lastId('drives') + 1;
  const ids = drive.polls.map((one) => tables.add('positions', { ...position(one), drive_id }));
  const [start_km, end_km] = [km(drive.first.odometer, 6), km(drive.last.odometer, 6)];
  const ends = { start_position_id: ids[0], end_position_id: ids.at(-1), start_km, end_km };
  tables.add('drives', { ...span(drive), ...ends, distance: end_km - start_km });
}

function addCharge(tables: Tables, charge: Session): void {
  const { first, last, polls } = charge;
  const kw = (one: Poll): number =>
    one.phases ? (one.phases * one.amps * one.volts) / 1000 : one.chargerPower;
  const used = polls.reduce(
    (sum, one, at) => sum + (kw(one) * (one.ts - (polls[at - 1] ?? one).ts)) / HOUR,
    0,
  );
  const charging_process_id = tables.add('charging_processes', {
    ...span(charge),
    position_id: tables.add('positions', position(first)),
    start_battery_level: first.level,
    end_battery_level: last.level,
    charge_energy_added: rounded(last.added - first.added, 2),
    charge_energy_used: rounded(used, 2),
  });
  for (const one of polls) {
    tables.add('charges', {
      ...battery(one),
      charging_process_id,
      charge_energy_added: one.added,
      charger_power: one.chargerPower,
      charger_voltage: one.volts,
      charger_actual_current: one.amps,
      charger_phases: one.phases,
      fast_charger_present: one.fast,
    });
  }
}

/** The plain `pg_dump` of a TeslaMate that polls. It notes the position of a car that is parked and awake every five minutes. */
export function writeTeslaMate(recording: Recording): string {
  const polls = poll(recording, secondsAfter);
  const tables = new Tables();
  tables.add('cars', { vin: recording.vin, name: recording.name, model: '3' });
  const states = changesOf(polls, ({ state }) => state);
  for (const [index, one] of states.entries()) {
    const next = states[index + 1];
    tables.add('states', {
      car_id: 1,
      state: one.state,
      start_date: utc(one.ts),
      end_date: next && utc(next.ts),
    });
  }
  const parked = polls.filter((one) => one.state === 'online' && !one.driving && !one.charging);
  for (const one of changesOf(parked, ({ ts }) => Math.floor(ts / (5 * MINUTE))))
    tables.add('positions', position(one));
  for (const drive of sessions(polls, 'driving')) addDrive(tables, drive);
  for (const charge of sessions(polls, 'charging')) addCharge(tables, charge);
  return [...tables.dump()].join('');
}
