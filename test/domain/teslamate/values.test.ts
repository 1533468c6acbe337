import { describe, expect, test } from 'vitest';
import { activityOf, newsIn } from '../../../src/domain/polling/index.js';
import { decodeValue } from '../../../src/domain/signals/index.js';
import { signalsFromVehicleData } from '../../../src/domain/signals/polled.js';
import { statusValues } from '../../../src/domain/teslamate/index.js';
import { MINUTE, toMicros } from '../../../src/domain/time.js';

const VEHICLE = {
  ...{ display_name: null, model: null, trim_badging: null, exterior_color: null, wheel_type: null },
  ...{ software_version: null, healthy: null, battery_level: 61.4, latitude: null, longitude: null },
};
const WORK = { latitude: 48.2, longitude: 11.6 };
const NO_ROUTE = { error: 'No active route available' };

/** Live state as the stream and the poller leave it. Each message comes five minutes after the last. */
class Car {
  signals = new Map();
  now = toMicros('2026-01-12T09:00:00Z');

  streams(values) {
    this.now += 5 * MINUTE;
    for (const [field, raw] of Object.entries(values))
      this.signals.set(field, { value: decodeValue(field, raw), ts: this.now });
    return this;
  }

  answers(response) {
    this.now += 5 * MINUTE;
    const polled = signalsFromVehicleData('5YJ3E1EA7KF000001', response, this.now);
    for (const news of newsIn(polled, this.signals, activityOf(response))) this.signals.set(news.field, news);
    return this;
  }

  values(state = 'parked', timezone = 'UTC') {
    const vehicle = { ...VEHICLE, state };
    return statusValues({ vehicle, signals: this.signals, geofence: null, since: null, timezone });
  }
}

test('power follows whichever of the poll and the stream spoke last', () => {
  const standing = { drive_state: { shift_state: null, power: 0 } };
  const car = new Car().answers(standing).streams({ PackVoltage: 400, PackCurrent: -100 });
  expect(car.values('driving').power).toBe(40);
  expect(car.answers(standing).values().power).toBe(0);
  expect(car.streams({ PackCurrent: 25 }).values('charging').power).toBe(-10);
});

describe('the route', () => {
  const drive_state = {
    shift_state: 'D',
    active_route_destination: 'Work',
    active_route_latitude: WORK.latitude,
    active_route_longitude: WORK.longitude,
    active_route_miles_to_arrival: 6.5,
    active_route_minutes_to_arrival: 12,
    active_route_energy_at_arrival: 58,
    active_route_traffic_minutes_delay: 0,
  };
  const streamed = { DestinationName: 'Work', DestinationLocation: WORK, MilesToArrival: 6.5 };

  test('ends when a poll no longer names it, but not with a reply that lacks the whole section', () => {
    const car = new Car().answers({ drive_state }).answers({ charge_state: { battery_level: 60 } });
    expect(car.values('driving')).toMatchObject({
      active_route: { destination: 'Work', miles_to_arrival: 6.5, traffic_minutes_delay: 0, location: WORK },
      active_route_destination: 'Work',
      active_route_latitude: WORK.latitude,
      active_route_longitude: WORK.longitude,
    });
    const ended = car.answers({ drive_state: { shift_state: null } }).values();
    expect([ended.active_route, ended.active_route_destination]).toEqual([NO_ROUTE, null]);
  });

  test('ends when the stream withdraws only the distance, and starts before the next one has come', () => {
    const car = new Car().streams(streamed).streams({ MilesToArrival: '<invalid>' });
    expect(car.values().active_route).toEqual(NO_ROUTE);
    expect(car.streams({ DestinationLocation: WORK }).values().active_route).toMatchObject({
      location: WORK,
    });
  });

  test('ends when the car sleeps', () => {
    expect(new Car().streams(streamed).values('asleep').active_route).toEqual(NO_ROUTE);
  });
});

describe('the scheduled start', () => {
  const startOf = (car, zone) => car.values('parked', zone).scheduled_charging_start_time;

  test('is a true instant when polled, and gone when the car has none', () => {
    const car = new Car().answers({ charge_state: { scheduled_charging_start_time: 1_768_258_800 } });
    expect(startOf(car, 'Europe/Berlin')).toBe('2026-01-12T23:00:00Z');
    expect(startOf(car.streams({ ScheduledChargingStartTime: '01:30:00' }), 'UTC')).toBe(
      '2026-01-13T01:30:00Z',
    );
    expect(startOf(car.answers({ charge_state: { scheduled_charging_start_time: null } }), 'UTC')).toBeNull();
  });

  test.each([
    // A quarter past midnight in California, which stands for that time on the car's clock.
    [1_768_292_100, 'Australia/Sydney', '2026-01-12T13:15:00Z'],
    [1_768_292_100, 'America/Los_Angeles', '2026-01-13T08:15:00Z'],
    [Date.parse('2026-03-10T00:15-07:00') / 1000, 'Europe/Berlin', '2026-03-09T23:15:00Z'],
    ['Tue Jan 13 00:15:00 2026', 'Europe/Berlin', '2026-01-12T23:15:00Z'],
    ['2026-01-13T00:15:00', 'Europe/Berlin', '2026-01-12T23:15:00Z'],
    ['2026-01-13T00:15:00+02:00', 'Europe/Berlin', '2026-01-12T22:15:00Z'],
    ['23:00:00', 'Europe/Berlin', '2026-01-12T22:00:00Z'],
    ['6:30', 'Europe/Berlin', '2026-01-13T05:30:00Z'],
    [0, 'UTC', null],
    [9e13, 'UTC', null],
  ])('streamed as %s in %s is %s', (ScheduledChargingStartTime, zone, expected) => {
    expect(startOf(new Car().streams({ ScheduledChargingStartTime }), zone)).toBe(expected);
  });

  test('is gone once the car no longer waits for it', () => {
    const car = new Car().streams({ ScheduledChargingStartTime: '23:00', ScheduledChargingPending: true });
    expect(startOf(car.streams({ ScheduledChargingPending: false }), 'UTC')).toBeNull();
  });
});

test('preconditioning is told by a poll, and then by the stream', () => {
  const climate = (is_preconditioning) => ({ climate_state: { is_climate_on: true, is_preconditioning } });
  const car = new Car();
  expect(car.answers(climate(false)).values().is_preconditioning).toBe(false);
  expect(car.answers(climate(true)).values().is_preconditioning).toBe(true);
  expect(car.streams({ HvacPower: 'HvacPowerStateOff' }).values().is_preconditioning).toBe(false);
  expect(car.answers(climate(true)).values().is_preconditioning).toBe(true);
  car.answers(climate(false)).streams({ HvacPower: 'HvacPowerStatePrecondition' });
  expect(car.values().is_preconditioning).toBe(true);
});

describe('the charger', () => {
  const charging = () =>
    new Car().streams({
      ...{ DetailedChargeState: 'Charging', ChargeAmps: 16, ACChargingPower: 11, ChargerVoltage: 230 },
      ...{ TimeToFullCharge: 0.25, DCChargingEnergyIn: 20 },
    });

  test.each(['Complete', 'Stopped', 'Disconnected'])('rests once it is %s, and keeps its total', (state) => {
    expect(charging().streams({ DetailedChargeState: state }).values()).toMatchObject({
      ...{ charger_actual_current: 0, charger_power: 0, time_to_full_charge: 0 },
      charge_energy_added: 20,
    });
  });

  test('shows what the climate draws through the cable after a charge', () => {
    const car = charging().streams({ DetailedChargeState: 'Complete' }).streams({ ChargeAmps: 6 });
    expect(car.values().charger_actual_current).toBe(6);
  });

  test('gives a fast charge its own power, whatever the last slow one left', () => {
    expect(charging().streams({ DCChargingPower: 150 }).values('charging').charger_power).toBe(150);
  });

  test("keeps a slow charge's power at the wall, though the battery's share is sent later", () => {
    expect(charging().streams({ DCChargingPower: 9.8 }).values('charging').charger_power).toBe(11);
    const tapering = charging().streams({ FastChargerPresent: true, DCChargingPower: 8 });
    expect(tapering.values('charging').charger_power).toBe(8);
  });

  test('has an open port while the cable is in, though the car withdraws that before it sleeps', () => {
    expect(charging().streams({ ChargePortDoorOpen: '<invalid>' }).values().charge_port_door_open).toBe(true);
  });
});

test('nothing runs in a sleeping car', () => {
  const car = new Car().streams({
    ...{ VehicleSpeed: 3, PackVoltage: 400, PackCurrent: -5, ChargeAmps: 16, TimeToFullCharge: 1 },
    ...{ HvacPower: 'Precondition', DriverSeatOccupied: true, CenterDisplay: 'On', Locked: true },
  });
  expect(car.values('asleep')).toMatchObject({
    ...{ speed: 0, power: 0, charger_actual_current: 0, time_to_full_charge: 0, center_display_state: 0 },
    ...{ is_climate_on: false, is_preconditioning: false, is_user_present: false, locked: true },
  });
});

test('the speed ends with the drive, and an imported elevation with the next position', () => {
  const car = new Car().streams({ Gear: 'D', VehicleSpeed: 5, Location: WORK, Elevation: 520 });
  expect(car.values()).toMatchObject({ speed: 8, elevation: 520 });
  expect(car.streams({ Gear: 'P', Location: WORK }).values()).toMatchObject({ speed: 0, elevation: null });
});

test('single doors and windows, the roof, the display and an update read alike from both sources', () => {
  const polled = new Car().answers({
    vehicle_state: {
      ...{ df: 0, dr: 1, pf: 0, pr: 0, ft: 0, rt: 0, fd_window: 0, fp_window: 2, rd_window: 0, rp_window: 0 },
      ...{ center_display_state: 7, service_mode: false, sun_roof_state: 'vent', sun_roof_percent_open: 15 },
      software_update: { download_perc: 100, install_perc: 40 },
    },
    climate_state: { climate_keeper_mode: 'camp' },
    vehicle_config: { sun_roof_installed: 2, spoiler_type: 'None' },
  });
  const streamed = new Car().streams({
    ...{ DoorState: { DriverRear: true }, FdWindow: 'Closed', FpWindow: 'PartiallyOpen' },
    ...{ RdWindow: 'Closed', RpWindow: 'Closed', CenterDisplay: 'DisplayStateSentry', ServiceMode: false },
    ...{ SoftwareUpdateDownloadPercentComplete: 100, SoftwareUpdateInstallationPercentComplete: 40 },
    ...{ ClimateKeeperMode: 'Party', SunroofInstalled: 'Gen2Installed' },
  });
  for (const car of [polled, streamed]) {
    expect(car.values()).toMatchObject({
      ...{ driver_front_door_open: false, driver_rear_door_open: true },
      ...{ passenger_front_door_open: false, passenger_rear_door_open: false },
      ...{ driver_front_window_open: false, driver_rear_window_open: false },
      ...{ passenger_front_window_open: true, passenger_rear_window_open: false },
      ...{ center_display_state: 7, service_mode: false, climate_keeper_mode: 'camp' },
      ...{ download_perc: 100, install_perc: 40, sun_roof_installed: true },
    });
  }
  expect(polled.values()).toMatchObject({
    sun_roof_state: 'vent',
    sun_roof_percent_open: 15,
    spoiler_type: 'None',
  });
});

test('a car that has said nothing has no values', () => {
  const known = Object.entries(new Car().values()).filter(([, value]) => value !== null);
  expect(Object.fromEntries(known)).toEqual({
    ...{ state: 'online', battery_level: 61, usable_battery_level: 61 },
    active_route: NO_ROUTE,
  });
});
