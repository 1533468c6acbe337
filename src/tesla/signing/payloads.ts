import { type Micros, SECOND } from '../../domain/time.js';
import { type Body, maskOfDays, PARENTAL_SETTINGS } from '../commands/index.js';
import { Domain } from './messages.js';
import { chosen, double, type Field, float, int, NOTHING, nested, text } from './wire.js';

type Encoder = (body: Body, now: Micros) => Field;

const keyAction = (action: number): Field => chosen.int(2, action);
const closure = (which: number, move: number): Field => nested(4, int(which, move));

/** Members of `VCSEC.UnsignedMessage`. */
const SECURITY: Record<string, Encoder> = {
  door_unlock: () => keyAction(0),
  door_lock: () => keyAction(1),
  remote_start_drive: () => keyAction(20),
  actuate_trunk: ({ which_trunk }) => closure(which_trunk === 'front' ? 6 : 5, 1),
  stop_tonneau: () => closure(8, 2),
  open_tonneau: () => closure(8, 3),
  close_tonneau: () => closure(8, 4),
};

const scheduleId = ({ id }: Body, now: Micros): Field => int(1, id || now / SECOND);
const days = ({ days_of_week }: Body): Field => int(3, maskOfDays(String(days_of_week)));

function policy(number: number, enabled: unknown, weekdaysOnly: unknown): Field {
  if (weekdaysOnly) return nested(number, nested(2));
  return enabled ? nested(number, nested(1)) : NOTHING;
}

const departure = (body: Body): Field[] => [
  int(1, true),
  int(2, body.departure_time),
  policy(3, body.preconditioning_enabled, body.preconditioning_weekdays_only),
  policy(4, body.off_peak_charging_enabled, body.off_peak_charging_weekdays_only),
  int(5, body.end_off_peak_time),
];

/** Members of `CarServer.VehicleAction`. */
const INFOTAINMENT: Record<string, Encoder> = {
  set_charge_limit: ({ percent }) => nested(5, int(1, percent)),
  charge_start: () => nested(6, nested(2)),
  charge_standard: () => nested(6, nested(3)),
  charge_max_range: () => nested(6, nested(4)),
  charge_stop: () => nested(6, nested(5)),
  set_charging_amps: ({ charging_amps }) => nested(43, int(1, charging_amps)),
  charge_port_door_close: () => nested(61),
  charge_port_door_open: () => nested(62),
  set_low_power_mode: ({ enable }) => nested(130, int(1, enable)),
  keep_accessory_power_mode: ({ enable }) => nested(138, int(1, enable)),

  set_scheduled_charging: ({ enable, time }) => nested(41, int(1, enable), int(2, time)),
  set_scheduled_departure: (body) => nested(42, ...(body.enable ? departure(body) : [])),
  add_charge_schedule: (body, now) =>
    nested(
      97,
      scheduleId(body, now),
      days(body),
      int(4, body.start_enabled),
      int(5, body.start_time),
      int(6, body.end_enabled),
      int(7, body.end_time),
      int(8, body.one_time),
      int(9, body.enabled),
      float(10, body.lat),
      float(11, body.lon),
    ),
  remove_charge_schedule: ({ id }) => nested(98, int(1, id)),
  add_precondition_schedule: (body, now) =>
    nested(
      99,
      scheduleId(body, now),
      days(body),
      int(4, body.precondition_time),
      int(5, body.one_time),
      int(6, body.enabled),
      float(7, body.lat),
      float(8, body.lon),
    ),
  remove_precondition_schedule: ({ id }) => nested(100, int(1, id)),

  auto_conditioning_start: () => nested(10, int(1, true)),
  auto_conditioning_stop: () => nested(10),
  // Tesla's client always sends the level "max" beside the temperatures.
  set_temps: ({ driver_temp, passenger_temp }) =>
    nested(14, nested(5, nested(3)), float(6, driver_temp), float(7, passenger_temp)),
  set_preconditioning_max: ({ on, manual_override }) => nested(12, int(1, on), int(2, manual_override)),
  set_bioweapon_mode: ({ on, manual_override }) => nested(35, int(1, on), int(2, manual_override)),
  set_climate_keeper_mode: ({ climate_keeper_mode, manual_override }) =>
    nested(44, int(1, climate_keeper_mode), int(2, manual_override)),
  set_cabin_overheat_protection: ({ on, fan_only }) => nested(50, int(1, on), int(2, fan_only)),
  set_cop_temp: ({ cop_temp }) => nested(66, int(1, cop_temp)),
  // Each level and each seat is a field of its own.
  remote_seat_heater_request: ({ level, seat_position }) =>
    nested(36, nested(1, nested(2 + Number(level)), nested(7 + Number(seat_position)))),
  remote_seat_cooler_request: ({ seat_cooler_level, seat_position }) =>
    nested(49, nested(1, int(1, seat_cooler_level), int(2, seat_position))),
  remote_auto_seat_climate_request: ({ auto_climate_on, auto_seat_position }) =>
    nested(48, nested(1, int(1, auto_climate_on), int(2, auto_seat_position))),
  remote_steering_wheel_heater_request: ({ on }) => nested(13, int(1, on)),

  media_toggle_playback: () => nested(15),
  media_volume_up: () => nested(16, chosen.signed(1, 1)),
  media_volume_down: () => nested(16, chosen.signed(1, -1)),
  adjust_volume: ({ volume }) => nested(16, chosen.float(3, Number(volume))),
  media_next_fav: () => nested(17),
  media_prev_fav: () => nested(18),
  media_next_track: () => nested(19),
  media_prev_track: () => nested(20),

  flash_lights: () => nested(26),
  honk_horn: () => nested(27),
  window_control: ({ command }) => nested(34, nested(command === 'vent' ? 3 : 4)),
  trigger_homelink: ({ lat, lon }) => nested(33, nested(1, float(1, lat), float(2, lon))),
  schedule_software_update: ({ offset_sec }) => nested(29, int(1, offset_sec)),
  cancel_software_update: () => nested(25),
  set_vehicle_name: ({ vehicle_name }) => nested(54, text(1, vehicle_name)),

  set_sentry_mode: ({ on }) => nested(30, int(1, on)),
  guest_mode: ({ enable }) => nested(65, int(1, enable)),
  erase_user_data: () => nested(72),
  set_valet_mode: ({ on, password }) => nested(31, int(1, on), text(2, on && password)),
  reset_valet_pin: () => nested(28),
  set_pin_to_drive: ({ on, password }) => nested(77, int(1, on), text(2, password)),
  reset_pin_to_drive_pin: () => nested(78),
  clear_pin_to_drive_admin: () => nested(89),
  speed_limit_activate: ({ pin }) => nested(9, int(1, true), text(2, pin)),
  speed_limit_deactivate: ({ pin }) => nested(9, text(2, pin)),
  speed_limit_set_limit: ({ limit_mph }) => nested(8, double(1, limit_mph)),
  speed_limit_clear_pin: ({ pin }) => nested(7, text(1, pin)),
  speed_limit_clear_pin_admin: () => nested(79),
  parental_controls_activate: ({ pin }) => nested(111, int(1, true), text(2, pin)),
  parental_controls_deactivate: ({ pin }) => nested(111, text(2, pin)),
  parental_controls_enable_setting: ({ setting, enable }) =>
    nested(112, int(1, PARENTAL_SETTINGS.indexOf(String(setting))), int(2, enable)),
  parental_controls_set_speed_limit: ({ limit_mph }) => nested(113, double(1, limit_mph)),
  parental_controls_clear_pin_admin: () => nested(110),
};

export interface Payload {
  domain: Domain;
  bytes: Uint8Array;
}

/**
 * From Tesla's name for a command and a checked body, with its levels as `whenSigned` gives them.
 * Null for a command that has no signed form.
 */
export function payloadOf(command: string, body: Body, now: Micros): Payload | null {
  const security = SECURITY[command];
  if (security) return { domain: Domain.security, bytes: security(body, now) };
  const action = INFOTAINMENT[command];
  return action ? { domain: Domain.infotainment, bytes: nested(2, action(body, now)) } : null;
}
