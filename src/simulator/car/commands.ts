import { SECOND } from '../../domain/time.js';
import { climate, isOpen, setDoor, skipTracks } from './cabin.js';
import { isFull, startCharge, stepCharge, stopCharge } from './charging.js';
import { addSchedule, removeSchedule } from './schedules.js';
import { OWNER_DELAY } from './software.js';
import { type CarState, numberOf, report, type Value } from './state.js';

export interface CommandResult {
  result: boolean;
  reason: string;
}

type Params = Record<string, unknown>;
/** Gives the reason for a refusal, or nothing. */
type Handler = (car: CarState, params: Params) => string | undefined;

const SEAT_HEATERS = ['Left', 'Right', 'RearLeft', null, 'RearCenter', 'RearRight'];

function setOnce(car: CarState, field: string, value: Value): string | undefined {
  return car.values[field] === value ? 'already_set' : report(car, { [field]: value });
}

/** For what leaves no trace in the car's readings. */
const acknowledge: Handler = () => undefined;

const notFitted: Handler = () => 'not_supported';

const whenParked =
  (handler: Handler): Handler =>
  (car, params) =>
    car.trip ? 'not allowed' : handler(car, params);

function setLimit(car: CarState, percent: number): string | undefined {
  // Tesla reports success for a limit that it ignores.
  if (!(percent >= 50 && percent <= 100)) return;
  const refusal = setOnce(car, 'ChargeLimitSoc', percent);
  if (refusal) return refusal;
  if (car.values.DetailedChargeState === 'DetailedChargeStateComplete' && !isFull(car)) startCharge(car);
  else stepCharge(car, 0);
}

function setVolume(car: CarState, volume: number): undefined {
  return report(car, { MediaAudioVolume: Math.min(10, Math.max(0, volume)) });
}

function setSpeedLimit(car: CarState, on: boolean, pin: unknown): string | undefined {
  if (car.pins.speedLimit !== null && car.pins.speedLimit !== pin) return 'not allowed';
  car.pins.speedLimit = String(pin);
  return setOnce(car, 'SpeedLimitMode', on);
}

function clearSpeedLimitPin(car: CarState): undefined {
  car.pins.speedLimit = null;
  return report(car, { SpeedLimitMode: false });
}

const checkParentalPin: Handler = (car, { pin }) => {
  car.pins.parental ??= String(pin);
  return car.pins.parental === pin ? undefined : 'not allowed';
};

function setBySeat(car: CarState, prefix: string, seat: unknown, value: Value): string | undefined {
  if (seat !== 1 && seat !== 2) return 'not_supported';
  return report(car, { [`${prefix}${seat === 1 ? 'Left' : 'Right'}`]: value });
}

/** By Tesla's names and parameters. Levels count from 0, as in its documents. */
const HANDLERS: Record<string, Handler> = {
  door_lock: (car) => report(car, { Locked: true }),
  door_unlock: (car) => report(car, { Locked: false }),
  honk_horn: whenParked(acknowledge),
  flash_lights: whenParked(acknowledge),
  remote_boombox: whenParked(acknowledge),
  remote_start_drive: whenParked(acknowledge),
  trigger_homelink: acknowledge,
  erase_user_data: whenParked(acknowledge),
  navigation_request: acknowledge,
  navigation_gps_request: acknowledge,
  navigation_sc_request: acknowledge,
  sun_roof_control: notFitted,
  open_tonneau: notFitted,
  close_tonneau: notFitted,
  stop_tonneau: notFitted,
  set_vehicle_name: (car, { vehicle_name }) => report(car, { VehicleName: String(vehicle_name) }),
  actuate_trunk: whenParked((car, { which_trunk }) => {
    // Only the rear lid has a motor to close it.
    if (which_trunk === 'front') setDoor(car, 'TrunkFront', true);
    else setDoor(car, 'TrunkRear', !isOpen(car, 'TrunkRear'));
  }),
  window_control: whenParked((car, { command }) => {
    const state = command === 'vent' ? 'WindowStatePartiallyOpen' : 'WindowStateClosed';
    return report(car, { FdWindow: state, FpWindow: state, RdWindow: state, RpWindow: state });
  }),

  set_sentry_mode: whenParked((car, { on }) =>
    report(car, { SentryMode: `SentryModeState${on ? 'Armed' : 'Off'}` }),
  ),
  guest_mode: (car, { enable }) => report(car, { GuestModeEnabled: enable === true }),
  set_valet_mode: (car, { on }) => setOnce(car, 'ValetModeEnabled', on === true),
  reset_valet_pin: (car) => (car.values.ValetModeEnabled ? 'not allowed' : undefined),
  set_pin_to_drive: (car, { on }) => report(car, { PinToDriveEnabled: on === true }),
  reset_pin_to_drive_pin: (car) => report(car, { PinToDriveEnabled: false }),
  clear_pin_to_drive_admin: (car) => report(car, { PinToDriveEnabled: false }),
  speed_limit_activate: (car, { pin }) => setSpeedLimit(car, true, pin),
  speed_limit_deactivate: (car, { pin }) => setSpeedLimit(car, false, pin),
  speed_limit_set_limit: (car, { limit_mph }) => report(car, { CurrentLimitMph: Number(limit_mph) }),
  speed_limit_clear_pin: (car, { pin }) =>
    (car.pins.speedLimit ?? pin) === pin ? clearSpeedLimitPin(car) : 'not allowed',
  speed_limit_clear_pin_admin: clearSpeedLimitPin,
  parental_controls_activate: checkParentalPin,
  parental_controls_deactivate: checkParentalPin,
  parental_controls_enable_setting: acknowledge,
  parental_controls_set_speed_limit: acknowledge,
  parental_controls_clear_pin_admin: (car) => {
    car.pins.parental = null;
  },

  charge_start: (car) => {
    if (!car.cable) return 'disconnected';
    if (car.charge) return 'is_charging';
    if (isFull(car)) return 'complete';
    startCharge(car);
  },
  charge_stop: (car) => {
    if (!car.charge) return 'not_charging';
    stopCharge(car, 'Stopped');
    return report(car, { ChargeEnableRequest: false });
  },
  charge_standard: (car) => setLimit(car, 80) && 'already_standard',
  charge_max_range: (car) => setLimit(car, 100) && 'already_max_range',
  set_charge_limit: (car, { percent }) => setLimit(car, Number(percent)),
  set_charging_amps: (car, { charging_amps }) => {
    report(car, {
      ChargeCurrentRequest: Math.min(Number(charging_amps), numberOf(car, 'ChargeCurrentRequestMax')),
    });
    stepCharge(car, 0);
  },
  charge_port_door_open: whenParked((car) => report(car, { ChargePortDoorOpen: true })),
  charge_port_door_close: (car) => {
    if (car.cable) return 'cable connected';
    return car.values.ChargePortDoorOpen ? report(car, { ChargePortDoorOpen: false }) : 'already closed';
  },
  set_scheduled_charging: (car, { enable }) =>
    report(car, { ScheduledChargingMode: `ScheduledChargingMode${enable ? 'StartAt' : 'Off'}` }),
  set_scheduled_departure: (car, { enable, preconditioning_enabled }) =>
    report(car, {
      ScheduledChargingMode: `ScheduledChargingMode${enable ? 'DepartBy' : 'Off'}`,
      PreconditioningEnabled: enable === true && preconditioning_enabled === true,
    }),
  add_charge_schedule: (car, params) => addSchedule(car, 'charge', params),
  remove_charge_schedule: (car, { id }) => removeSchedule(car, 'charge', id),
  add_precondition_schedule: (car, params) => addSchedule(car, 'precondition', params),
  remove_precondition_schedule: (car, { id }) => removeSchedule(car, 'precondition', id),
  set_low_power_mode: acknowledge,
  keep_accessory_power_mode: acknowledge,

  auto_conditioning_start: (car) => report(car, climate(true)),
  auto_conditioning_stop: (car) =>
    report(car, {
      ...climate(false),
      ClimateKeeperMode: 'ClimateKeeperModeStateOff',
      DefrostMode: 'DefrostModeStateOff',
    }),
  set_temps: (car, { driver_temp = 0, passenger_temp = 0 }) => {
    const onDial = (degrees: unknown): number => Math.min(28, Math.max(15, Number(degrees)));
    return report(car, {
      HvacLeftTemperatureRequest: onDial(driver_temp),
      HvacRightTemperatureRequest: onDial(passenger_temp),
    });
  },
  set_preconditioning_max: (car, { on }) =>
    report(car, { ...climate(on === true), DefrostMode: `DefrostModeState${on ? 'Max' : 'Off'}` }),
  set_bioweapon_mode: (car, { on }) => report(car, on ? climate(true) : {}),
  set_climate_keeper_mode: (car, { climate_keeper_mode }) => {
    const mode = ['Off', 'On', 'Dog', 'Party'][Number(climate_keeper_mode)];
    if (!mode) return 'not_supported';
    return report(car, { ...climate(mode !== 'Off'), ClimateKeeperMode: `ClimateKeeperModeState${mode}` });
  },
  set_cabin_overheat_protection: (car, { on, fan_only }) => {
    const mode = fan_only ? 'FanOnly' : 'On';
    return report(car, {
      CabinOverheatProtectionMode: `CabinOverheatProtectionModeState${on ? mode : 'Off'}`,
    });
  },
  set_cop_temp: (car, { cop_temp }) => {
    const limit = ['Low', 'Medium', 'High'][Number(cop_temp)];
    if (!limit) return 'not_supported';
    return report(car, {
      CabinOverheatProtectionTemperatureLimit: `ClimateOverheatProtectionTempLimit${limit}`,
    });
  },
  remote_seat_heater_request: (car, { seat_position, heater, level }) => {
    const seat = SEAT_HEATERS[Number(seat_position ?? heater)];
    return seat ? report(car, { [`SeatHeater${seat}`]: Number(level) }) : 'not_supported';
  },
  remote_seat_cooler_request: (car, { seat_position, seat_cooler_level }) =>
    setBySeat(car, 'ClimateSeatCoolingFront', seat_position, Number(seat_cooler_level)),
  remote_auto_seat_climate_request: (car, { auto_seat_position, auto_climate_on }) =>
    setBySeat(car, 'AutoSeatClimate', auto_seat_position, auto_climate_on === true),
  remote_steering_wheel_heater_request: (car, { on }) =>
    report(car, { HvacSteeringWheelHeatLevel: on ? 3 : 0 }),
  remote_steering_wheel_heat_level_request: (car, { level }) =>
    report(car, { HvacSteeringWheelHeatLevel: Number(level) }),
  remote_auto_steering_wheel_heat_climate_request: (car, { on }) =>
    report(car, { HvacSteeringWheelHeatAuto: on === true }),

  media_toggle_playback: (car) =>
    report(car, {
      MediaPlaybackStatus: `MediaStatus${car.values.MediaPlaybackStatus === 'MediaStatusPlaying' ? 'Paused' : 'Playing'}`,
    }),
  media_next_track: (car) => skipTracks(car, 1),
  media_prev_track: (car) => skipTracks(car, -1),
  media_next_fav: (car) => skipTracks(car, 1),
  media_prev_fav: (car) => skipTracks(car, -1),
  media_volume_up: (car) => setVolume(car, numberOf(car, 'MediaAudioVolume') + 0.5),
  media_volume_down: (car) => setVolume(car, numberOf(car, 'MediaAudioVolume') - 0.5),
  adjust_volume: (car, { volume }) => setVolume(car, Number(volume)),

  // With no update waiting, these two change nothing.
  schedule_software_update: (car, { offset_sec = 0 }) => {
    if (car.update && car.update.status !== 'downloading') {
      car.update = {
        ...car.update,
        status: 'scheduled',
        until: car.now + Math.round(Number(offset_sec) * SECOND),
      };
    }
  },
  cancel_software_update: (car) => {
    if (car.update?.status === 'scheduled')
      car.update = { ...car.update, status: 'available', until: car.now + OWNER_DELAY };
  },
};

export function obey(car: CarState, name: string, params: Params): CommandResult {
  const handler = Object.hasOwn(HANDLERS, name) ? HANDLERS[name] : undefined;
  const reason = handler ? handler(car, params) : 'not_supported';
  return { result: reason === undefined, reason: reason ?? '' };
}
