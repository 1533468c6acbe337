import { type Poll, poll, type Recording, type Session, sessions, wallClock } from './recording.js';

export const TESLAFI_SECONDS = 60;

const flag = (value: boolean): string => (value ? 'True' : 'False');

function numbered(found: Session[]): Map<Poll, number> {
  return new Map(found.flatMap(({ polls }, index) => polls.map((one) => [one, index + 1] as const)));
}

function readings({ vin, name }: Recording, one: Poll) {
  return {
    vin,
    display_name: name,
    shift_state: one.driving ? 'D' : 'None',
    speed: one.speed ?? 'None',
    power: one.power,
    odometer: one.odometer,
    latitude: one.latitude,
    longitude: one.longitude,
    heading: one.heading,
    battery_level: one.level,
    usable_battery_level: one.level,
    battery_range: one.range,
    ideal_battery_range: one.idealRange,
    charging_state: one.chargingState,
    charge_energy_added: one.added,
    charger_power: one.chargerPower,
    charger_voltage: one.volts,
    charger_actual_current: one.amps,
    charger_phases: one.phases ?? 'None',
    fast_charger_present: flag(one.fast),
    inside_temp: one.inside,
    outside_temp: one.outside,
    car_version: one.version,
  };
}

/** TeslaFi's CSV: a row a minute, in local time with no zone. A sleeping row names no car. */
export function writeTeslaFi(recording: Recording): string {
  const polls = poll(recording, () => TESLAFI_SECONDS);
  const local = wallClock(recording.timezone);
  const [drives, charges] = [numbered(sessions(polls, 'driving')), numbered(sessions(polls, 'charging'))];
  const rows = polls.map((one, index) => {
    const cells = Object.values(readings(recording, one)).map((cell) => (one.state === 'online' ? cell : ''));
    const numbers = [drives.get(one) ?? 0, charges.get(one) ?? 0];
    return [index + 1, local(one.ts).slice(0, 19), one.state, ...cells, ...numbers].join();
  });
  const columns = polls.slice(0, 1).flatMap((one) => Object.keys(readings(recording, one)));
  const header = ['data_id', 'Date', 'state', ...columns, 'driveNumber', 'chargeNumber'].join();
  return `\uFEFF${[header, ...rows].join('\n')}\n`;
}
