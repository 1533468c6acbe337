import { Message } from './protobuf.js';

export const VCSEC = 2;
export const INFOTAINMENT = 3;

/** A command under its REST name, with levels counted from 0 as the car's handlers take them. */
export type Action = [name: string | undefined, params?: Record<string, unknown>];

const KEY_ACTIONS: Record<number, string> = { 0: 'door_unlock', 1: 'door_lock', 20: 'remote_start_drive' };
const TONNEAU: Record<number, string> = { 2: 'stop_tonneau', 3: 'open_tonneau', 4: 'close_tonneau' };
const CHARGING = ['charge_start', 'charge_standard', 'charge_max_range', 'charge_stop'];
const WINDOWS: Record<number, string> = { 3: 'vent', 4: 'close' };

const BARE: Record<number, string> = {
  15: 'media_toggle_playback',
  17: 'media_next_fav',
  18: 'media_prev_fav',
  19: 'media_next_track',
  20: 'media_prev_track',
  25: 'cancel_software_update',
  26: 'flash_lights',
  27: 'honk_horn',
  28: 'reset_valet_pin',
  61: 'charge_port_door_close',
  62: 'charge_port_door_open',
  72: 'erase_user_data',
  78: 'reset_pin_to_drive_pin',
  79: 'speed_limit_clear_pin_admin',
  89: 'clear_pin_to_drive_admin',
  110: 'parental_controls_clear_pin_admin',
};

const switched = (name: string, m: Message): Action => [
  `${name}_${m.bool(1) ? 'activate' : 'deactivate'}`,
  { pin: m.string(2) },
];

const ACTIONS: Record<number, (m: Message) => Action> = {
  5: (m) => ['set_charge_limit', { percent: m.varint(1) }],
  6: (m) => [CHARGING.find((_name, index) => m.has(index + 2))],
  7: (m) => ['speed_limit_clear_pin', { pin: m.string(1) }],
  8: (m) => ['speed_limit_set_limit', { limit_mph: m.double(1) }],
  9: (m) => switched('speed_limit', m),
  10: (m) => [m.bool(1) ? 'auto_conditioning_start' : 'auto_conditioning_stop'],
  12: (m) => ['set_preconditioning_max', { on: m.bool(1), manual_override: m.bool(2) }],
  13: (m) => ['remote_steering_wheel_heater_request', { on: m.bool(1) }],
  14: (m) => ['set_temps', { driver_temp: m.float(6), passenger_temp: m.float(7) }],
  16: (m) =>
    m.has(3)
      ? ['adjust_volume', { volume: m.float(3) }]
      : [m.zigzag(1) > 0 ? 'media_volume_up' : 'media_volume_down'],
  29: (m) => ['schedule_software_update', { offset_sec: m.varint(1) }],
  30: (m) => ['set_sentry_mode', { on: m.bool(1) }],
  31: (m) => ['set_valet_mode', { on: m.bool(1), password: m.string(2) }],
  33: (m) => ['trigger_homelink', { lat: m.message(1).float(1), lon: m.message(1).float(2) }],
  34: (m) => ['window_control', { command: WINDOWS[m.numbers[0] ?? 0] }],
  35: (m) => ['set_bioweapon_mode', { on: m.bool(1), manual_override: m.bool(2) }],
  36: (m) => {
    const { numbers } = m.message(1);
    const [level, seat_position] = [Math.min(...numbers) - 2, Math.max(...numbers) - 7];
    return ['remote_seat_heater_request', { level, seat_position }];
  },
  41: (m) => ['set_scheduled_charging', { enable: m.bool(1), time: m.varint(2) }],
  42: (m) => [
    'set_scheduled_departure',
    { enable: m.bool(1), departure_time: m.varint(2), preconditioning_enabled: m.has(3) },
  ],
  43: (m) => ['set_charging_amps', { charging_amps: m.varint(1) }],
  44: (m) => ['set_climate_keeper_mode', { climate_keeper_mode: m.varint(1), manual_override: m.bool(2) }],
  48: (m) => [
    'remote_auto_seat_climate_request',
    { auto_climate_on: m.message(1).bool(1), auto_seat_position: m.message(1).varint(2) },
  ],
  49: (m) => [
    'remote_seat_cooler_request',
    { seat_cooler_level: m.message(1).varint(1) - 1, seat_position: m.message(1).varint(2) },
  ],
  50: (m) => ['set_cabin_overheat_protection', { on: m.bool(1), fan_only: m.bool(2) }],
  54: (m) => ['set_vehicle_name', { vehicle_name: m.string(1) }],
  65: (m) => ['guest_mode', { enable: m.bool(1) }],
  66: (m) => ['set_cop_temp', { cop_temp: m.varint(1) - 1 }],
  77: (m) => ['set_pin_to_drive', { on: m.bool(1), password: m.string(2) }],
  97: (m) => [
    'add_charge_schedule',
    {
      id: m.varint(1),
      days_of_week: m.varint(3),
      start_enabled: m.bool(4),
      start_time: m.varint(5),
      end_enabled: m.bool(6),
      end_time: m.varint(7),
      one_time: m.bool(8),
      enabled: m.bool(9),
      lat: m.float(10),
      lon: m.float(11),
    },
  ],
  98: (m) => ['remove_charge_schedule', { id: m.varint(1) }],
  99: (m) => [
    'add_precondition_schedule',
    {
      id: m.varint(1),
      days_of_week: m.varint(3),
      precondition_time: m.varint(4),
      one_time: m.bool(5),
      enabled: m.bool(6),
      lat: m.float(7),
      lon: m.float(8),
    },
  ],
  100: (m) => ['remove_precondition_schedule', { id: m.varint(1) }],
  111: (m) => switched('parental_controls', m),
  112: (m) => ['parental_controls_enable_setting', { setting: m.varint(1), enable: m.bool(2) }],
  113: (m) => ['parental_controls_set_speed_limit', { limit_mph: m.double(1) }],
  130: (m) => ['set_low_power_mode', { enable: m.bool(1) }],
  138: (m) => ['keep_accessory_power_mode', { enable: m.bool(1) }],
};

function securityAction(message: Message): Action {
  if (message.has(2)) return [KEY_ACTIONS[message.varint(2)]];
  const closures = message.message(4);
  if (closures.varint(5) === 1) return ['actuate_trunk', { which_trunk: 'rear' }];
  if (closures.varint(6) === 1) return ['actuate_trunk', { which_trunk: 'front' }];
  return [TONNEAU[closures.varint(8)]];
}

/** The name is undefined for a command that the domain does not know. */
export function actionIn(domain: number, payload: Uint8Array): Action {
  const message = new Message(payload);
  if (domain === VCSEC) return securityAction(message);
  const action = message.message(2);
  const [member = 0] = action.numbers;
  return ACTIONS[member]?.(action.message(member)) ?? [BARE[member]];
}
