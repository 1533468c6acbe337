import { z } from 'zod';
import {
  between,
  ChargeSchedule,
  Destination,
  FrontSeat,
  fixed,
  Latitude,
  Longitude,
  NONE,
  OverheatTemperature,
  PARENTAL_SETTINGS,
  Pin,
  PinSwitch,
  PreconditionSchedule,
  params,
  RemoteStart,
  ScheduledCharging,
  ScheduledDeparture,
  SeatHeater,
  Temperatures,
  TeslaId,
  ValetMode,
} from './params.js';

export type Body = Record<string, unknown>;

interface Traits {
  /** Always goes as plain REST: it needs no signature, or has no signed form. */
  direct?: true;
  /** Erases data, or removes a PIN without asking for it. */
  destructive?: true;
  /** The side of release 2024.26 that the command is meant for. */
  schedules?: 'legacy' | 'current';
  /** For a command that opens by toggling: the field of `vehicle_state` that is not 0 when it is open. */
  unlessOpen?: string;
  /** The fields that a signed command counts otherwise than Tesla's API does. */
  whenSigned?: (body: Body) => Body;
}

export interface CommandSpec extends Traits {
  group: string;
  upstream: string;
  /** From a caller's parameters to Tesla's body. */
  params: z.ZodType<Body>;
}

function inGroup(
  group: string,
): (upstream: string, schema?: z.ZodType<Body>, traits?: Traits) => CommandSpec {
  return (upstream, schema = NONE, traits = {}) => ({ group, upstream, params: schema, ...traits });
}

const waking = inGroup('wake');
const security = inGroup('security');
const valet = inGroup('valet');
const parental = inGroup('parental_controls');
const climate = inGroup('climate');
const seats = inGroup('seats');
const protection = inGroup('climate_protection');
const charging = inGroup('charging');
const power = inGroup('power');
const trunk = inGroup('trunk');
const alerts = inGroup('alerts');
const boombox = inGroup('boombox');
const windows = inGroup('windows');
const sunroof = inGroup('sunroof');
const homelink = inGroup('homelink');
const remoteStart = inGroup('remote_start');
const media = inGroup('media');
const schedules = inGroup('schedules');
const navigation = inGroup('navigation');
const software = inGroup('software');
const metadata = inGroup('metadata');

const DIRECT: Traits = { direct: true };
const DESTRUCTIVE: Traits = { destructive: true };
const LEGACY: Traits = { schedules: 'legacy' };
const CURRENT: Traits = { schedules: 'current' };

/** Tesla's API counts these levels from 0, and the signed protocol from 1. */
function countedFromOne(field: string): Traits {
  return { whenSigned: (body) => ({ [field]: Number(body[field]) + 1 }) };
}

const on = { on: fixed(true) };
const off = { on: fixed(false) };
const Switch = params({ on: z.boolean() });
const Enable = params({ enable: z.boolean() });
const SpeedLimit = params({ limit_mph: z.number().min(50).max(120) });
const WithPin = params({ pin: Pin });
const ById = params({ id: TeslaId });
const place = { lat: Latitude, lon: Longitude };
const nearby = { lat: Latitude.optional(), lon: Longitude.optional() };
const order = between(0, 100).default(1);
const keeper = (mode: number): z.ZodType<Body> =>
  params({ climate_keeper_mode: fixed(mode), manual_override: z.boolean().optional() });
const override = (byDefault: boolean): { manual_override: z.ZodDefault<z.ZodBoolean> } => ({
  manual_override: z.boolean().default(byDefault),
});

const wake = waking('wake_up', NONE, DIRECT);
const openPort = charging('charge_port_door_open');
const closePort = charging('charge_port_door_close');
const frunk = trunk('actuate_trunk', params({ which_trunk: fixed('front') }));
const honk = alerts('honk_horn');
const flash = alerts('flash_lights');

/** Every command, by the name that callers use. */
export const COMMANDS = {
  wake,
  wake_up: wake,

  lock: security('door_lock'),
  unlock: security('door_unlock'),
  set_sentry_mode: security('set_sentry_mode', params({ on: z.boolean().default(true) })),
  sentry_on: security('set_sentry_mode', params(on)),
  sentry_off: security('set_sentry_mode', params(off)),
  speed_limit_on: security('speed_limit_activate', WithPin),
  speed_limit_off: security('speed_limit_deactivate', WithPin),
  speed_limit_set_limit: security('speed_limit_set_limit', SpeedLimit),
  speed_limit_clear_pin: security('speed_limit_clear_pin', WithPin),
  speed_limit_clear_pin_admin: security('speed_limit_clear_pin_admin', NONE, DESTRUCTIVE),
  guest_mode_on: security('guest_mode', params({ enable: fixed(true) })),
  guest_mode_off: security('guest_mode', params({ enable: fixed(false) })),
  erase_user_data: security('erase_user_data', NONE, DESTRUCTIVE),

  valet_on: valet('set_valet_mode', params({ ...on, password: Pin })),
  valet_off: valet('set_valet_mode', params({ ...off, password: Pin.optional() })),
  set_valet_mode: valet('set_valet_mode', ValetMode),
  reset_valet_pin: valet('reset_valet_pin', NONE, DESTRUCTIVE),
  set_pin_to_drive: valet('set_pin_to_drive', PinSwitch),
  reset_pin_to_drive_pin: valet('reset_pin_to_drive_pin', NONE, DESTRUCTIVE),
  clear_pin_to_drive_admin: valet('clear_pin_to_drive_admin', NONE, DESTRUCTIVE),

  parental_controls_activate: parental('parental_controls_activate', WithPin),
  parental_controls_deactivate: parental('parental_controls_deactivate', WithPin),
  parental_controls_enable_setting: parental(
    'parental_controls_enable_setting',
    Enable.extend({ setting: z.enum(PARENTAL_SETTINGS).describe('A restriction of parental controls') }),
  ),
  parental_controls_set_speed_limit: parental('parental_controls_set_speed_limit', SpeedLimit),
  parental_controls_clear_pin_admin: parental('parental_controls_clear_pin_admin', NONE, DESTRUCTIVE),

  climate_on: climate('auto_conditioning_start'),
  climate_off: climate('auto_conditioning_stop'),
  set_temps: climate('set_temps', Temperatures),

  seat_heater: seats('remote_seat_heater_request', SeatHeater),
  seat_cooler: seats(
    'remote_seat_cooler_request',
    params({ seat_position: FrontSeat, seat_cooler_level: between(0, 3) }),
    countedFromOne('seat_cooler_level'),
  ),
  auto_seat_climate: seats(
    'remote_auto_seat_climate_request',
    params({ auto_seat_position: FrontSeat, auto_climate_on: z.boolean() }),
  ),
  steering_wheel_heat: seats('remote_steering_wheel_heater_request', Switch),
  steering_wheel_level: seats(
    'remote_steering_wheel_heat_level_request',
    params({ level: between(0, 3).describe('0 off, 1 low, 3 high') }),
    DIRECT,
  ),
  auto_steering_heat: seats('remote_auto_steering_wheel_heat_climate_request', Switch, DIRECT),

  bioweapon_on: protection('set_bioweapon_mode', params({ ...on, ...override(true) })),
  bioweapon_off: protection('set_bioweapon_mode', params({ ...off, ...override(false) })),
  cop_on: protection('set_cabin_overheat_protection', params({ ...on, fan_only: fixed(false) })),
  cop_fan_only: protection('set_cabin_overheat_protection', params({ ...on, fan_only: fixed(true) })),
  cop_off: protection('set_cabin_overheat_protection', params({ ...off, fan_only: fixed(false) })),
  set_cop_temp: protection('set_cop_temp', OverheatTemperature, countedFromOne('cop_temp')),
  climate_keeper_off: protection('set_climate_keeper_mode', keeper(0)),
  climate_keeper_on: protection('set_climate_keeper_mode', keeper(1)),
  dog_mode: protection('set_climate_keeper_mode', keeper(2)),
  camp_mode: protection('set_climate_keeper_mode', keeper(3)),
  preconditioning_max: protection('set_preconditioning_max', params({ ...on, ...override(false) })),
  preconditioning_reset: protection('set_preconditioning_max', params({ ...off, ...override(false) })),

  open_charge_port: openPort,
  charge_port_open: openPort,
  close_charge_port: closePort,
  charge_port_close: closePort,
  charge_start: charging('charge_start'),
  charge_stop: charging('charge_stop'),
  set_charge_limit: charging('set_charge_limit', params({ percent: between(50, 100) })),
  set_charging_amps: charging('set_charging_amps', params({ charging_amps: between(0, 80) })),
  charge_max_range: charging('charge_max_range'),
  charge_standard: charging('charge_standard'),

  set_low_power_mode: power('set_low_power_mode', Enable),
  keep_accessory_power_mode: power('keep_accessory_power_mode', Enable),

  actuate_frunk: frunk,
  frunk,
  frunk_open: frunk,
  actuate_trunk: trunk(
    'actuate_trunk',
    params({ which_trunk: z.enum(['front', 'rear']).describe('Which trunk to move').default('rear') }),
  ),
  trunk_open: trunk('actuate_trunk', params({ which_trunk: fixed('rear') }), { unlessOpen: 'rt' }),
  open_tonneau: trunk('open_tonneau'),
  close_tonneau: trunk('close_tonneau'),
  stop_tonneau: trunk('stop_tonneau'),

  honk_horn: honk,
  honk,
  flash_lights: flash,
  flash,

  boombox_fart: boombox('remote_boombox', params({ sound: fixed(0) }), DIRECT),
  boombox_ping: boombox('remote_boombox', params({ sound: fixed(2000) }), DIRECT),
  remote_boombox: boombox('remote_boombox', params({ sound: TeslaId }), DIRECT),

  vent_windows: windows('window_control', params({ command: fixed('vent'), ...nearby })),
  close_windows: windows('window_control', params({ command: fixed('close'), ...nearby })),

  sunroof_vent: sunroof('sun_roof_control', params({ state: fixed('vent') }), DIRECT),
  sunroof_close: sunroof('sun_roof_control', params({ state: fixed('close') }), DIRECT),
  sunroof_stop: sunroof('sun_roof_control', params({ state: fixed('stop') }), DIRECT),

  trigger_homelink: homelink(
    'trigger_homelink',
    params({ ...place, token: z.string().min(1).max(500).optional().meta({ writeOnly: true }) }),
  ),

  remote_start_drive: remoteStart('remote_start_drive', RemoteStart),

  media_toggle_playback: media('media_toggle_playback'),
  media_next_track: media('media_next_track'),
  media_prev_track: media('media_prev_track'),
  media_next_fav: media('media_next_fav'),
  media_prev_fav: media('media_prev_fav'),
  media_volume_up: media('media_volume_up'),
  media_volume_down: media('media_volume_down'),
  adjust_volume: media('adjust_volume', params({ volume: z.number().min(0).max(11) }), {
    whenSigned: ({ volume }) => ({ volume: Math.min(Number(volume), 10) }),
  }),

  set_scheduled_departure: schedules('set_scheduled_departure', ScheduledDeparture, LEGACY),
  set_scheduled_charging: schedules('set_scheduled_charging', ScheduledCharging, LEGACY),
  add_charge_schedule: schedules('add_charge_schedule', ChargeSchedule, CURRENT),
  remove_charge_schedule: schedules('remove_charge_schedule', ById, CURRENT),
  add_precondition_schedule: schedules('add_precondition_schedule', PreconditionSchedule, CURRENT),
  remove_precondition_schedule: schedules('remove_precondition_schedule', ById, CURRENT),

  navigation_request: navigation('navigation_request', Destination, DIRECT),
  navigation_gps_request: navigation('navigation_gps_request', params({ ...place, order }), DIRECT),
  navigation_sc_request: navigation('navigation_sc_request', params({ id: TeslaId, order }), DIRECT),

  schedule_software_update: software('schedule_software_update', params({ offset_sec: z.int32().min(0) })),
  cancel_software_update: software('cancel_software_update'),

  set_vehicle_name: metadata('set_vehicle_name', params({ vehicle_name: z.string().min(1).max(100) })),
} satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

export function isKnownCommand(name: unknown): name is CommandName {
  return typeof name === 'string' && Object.hasOwn(COMMANDS, name);
}

export function isDestructiveCommand(name: unknown): boolean {
  return isKnownCommand(name) && COMMANDS[name].destructive === true;
}
