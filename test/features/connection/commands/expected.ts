// Written from the API's specification and the source of Tesla's proxy. It imports nothing from src/.

type Json = Record<string, unknown>;

export interface Expected {
  name: string;
  upstream: string;
  params: Json | undefined;
  /** What a car that needs signed commands is sent. */
  body: Json;
  via: 'proxy' | 'api';
}

const route =
  (via: Expected['via']) =>
  (names: string, upstream: string | null, params?: Json, body: Json = params ?? {}): Expected[] =>
    names.split(' ').map((name) => ({ name, upstream: upstream ?? name, params, body, via }));
const signed = route('proxy');
const direct = route('api');
const SAME = null;
const none = undefined;

export const PIN = '7391';
export const PASSWORD = 'correct horse battery';
const here = { lat: 52.5, lon: 13.4 };
const address = { 'android.intent.extra.TEXT': '1 Main Street' };

export const LEGACY_SCHEDULES = [
  signed('set_scheduled_charging', SAME, { enable: true, time: 120 }),
  signed('set_scheduled_departure', SAME, {
    enable: true,
    departure_time: 450,
    preconditioning_enabled: true,
  }),
].flat();

export const CURRENT = [
  direct('wake wake_up', 'wake_up'),
  signed('lock', 'door_lock'),
  signed('unlock', 'door_unlock'),
  signed('set_sentry_mode sentry_on', 'set_sentry_mode', none, { on: true }),
  signed('sentry_off', 'set_sentry_mode', none, { on: false }),
  signed('speed_limit_on', 'speed_limit_activate', { pin: PIN }),
  signed('speed_limit_off', 'speed_limit_deactivate', { pin: PIN }),
  signed('speed_limit_set_limit', SAME, { limit_mph: 65 }),
  signed('speed_limit_clear_pin', SAME, { pin: PIN }),
  signed('speed_limit_clear_pin_admin', SAME),
  signed('guest_mode_on', 'guest_mode', none, { enable: true }),
  signed('erase_user_data', SAME),
  signed('guest_mode_off', 'guest_mode', none, { enable: false }),
  signed('valet_on', 'set_valet_mode', { password: PIN }, { on: true, password: PIN }),
  signed('valet_off', 'set_valet_mode', none, { on: false }),
  signed('set_valet_mode', SAME, { on: false, password: PIN }),
  signed('set_pin_to_drive', SAME, { on: true, password: PIN }),
  signed('reset_valet_pin reset_pin_to_drive_pin clear_pin_to_drive_admin', SAME),
  signed('parental_controls_activate parental_controls_deactivate', SAME, { pin: PIN }),
  signed('parental_controls_enable_setting', SAME, { setting: 'Curfew', enable: true }),
  signed('parental_controls_set_speed_limit', SAME, { limit_mph: 70 }),
  signed('parental_controls_clear_pin_admin open_tonneau close_tonneau stop_tonneau', SAME),
  signed('set_low_power_mode keep_accessory_power_mode', SAME, { enable: true }),
  signed('climate_on', 'auto_conditioning_start'),
  signed('set_temps', SAME, { driver_temp: 21.5 }, { driver_temp: 21.5, passenger_temp: 21.5 }),
  signed(
    'seat_heater',
    'remote_seat_heater_request',
    { heater: 0, level: 2 },
    { heater: 0, seat_position: 0, level: 2 },
  ),
  signed(
    'seat_cooler',
    'remote_seat_cooler_request',
    { seat_position: 1, seat_cooler_level: 0 },
    { seat_position: 1, seat_cooler_level: 1 },
  ),
  signed('auto_seat_climate', 'remote_auto_seat_climate_request', {
    auto_seat_position: 2,
    auto_climate_on: true,
  }),
  signed('steering_wheel_heat', 'remote_steering_wheel_heater_request', { on: true }),
  direct('steering_wheel_level', 'remote_steering_wheel_heat_level_request', { level: 3 }),
  direct('auto_steering_heat', 'remote_auto_steering_wheel_heat_climate_request', { on: true }),
  signed('climate_off', 'auto_conditioning_stop'),
  signed('bioweapon_on', 'set_bioweapon_mode', none, { on: true, manual_override: true }),
  signed('bioweapon_off', 'set_bioweapon_mode', none, { on: false, manual_override: false }),
  signed('cop_on', 'set_cabin_overheat_protection', none, { on: true, fan_only: false }),
  signed('cop_fan_only', 'set_cabin_overheat_protection', none, { on: true, fan_only: true }),
  signed('cop_off', 'set_cabin_overheat_protection', none, { on: false, fan_only: false }),
  signed('set_cop_temp', SAME, { cop_activation_temp: 2 }, { cop_temp: 3 }),
  signed('climate_keeper_on', 'set_climate_keeper_mode', none, { climate_keeper_mode: 1 }),
  signed('dog_mode', 'set_climate_keeper_mode', none, { climate_keeper_mode: 2 }),
  signed('camp_mode', 'set_climate_keeper_mode', none, { climate_keeper_mode: 3 }),
  signed('climate_keeper_off', 'set_climate_keeper_mode', none, { climate_keeper_mode: 0 }),
  signed('preconditioning_max', 'set_preconditioning_max', none, { on: true, manual_override: false }),
  signed('preconditioning_reset', 'set_preconditioning_max', none, { on: false, manual_override: false }),
  signed('open_charge_port charge_port_open', 'charge_port_door_open'),
  signed('close_charge_port charge_port_close', 'charge_port_door_close'),
  signed('charge_start charge_stop charge_max_range charge_standard', SAME),
  signed('set_charge_limit', SAME, { percent: 70 }),
  signed('set_charging_amps', SAME, { charging_amps: 12 }),
  signed('actuate_frunk frunk frunk_open', 'actuate_trunk', none, { which_trunk: 'front' }),
  signed('trunk_open actuate_trunk', 'actuate_trunk', none, { which_trunk: 'rear' }),
  signed('honk_horn honk', 'honk_horn'),
  signed('flash_lights flash', 'flash_lights'),
  direct('boombox_fart', 'remote_boombox', none, { sound: 0 }),
  direct('boombox_ping', 'remote_boombox', none, { sound: 2000 }),
  direct('remote_boombox', SAME, { sound: 1 }),
  signed('vent_windows', 'window_control', none, { command: 'vent' }),
  signed('close_windows', 'window_control', none, { command: 'close' }),
  direct('sunroof_vent', 'sun_roof_control', none, { state: 'vent' }),
  direct('sunroof_close', 'sun_roof_control', none, { state: 'close' }),
  direct('sunroof_stop', 'sun_roof_control', none, { state: 'stop' }),
  signed('trigger_homelink', SAME, here),
  signed('remote_start_drive', SAME, { password: PASSWORD }, {}),
  signed('media_toggle_playback media_next_track media_prev_track', SAME),
  signed('media_next_fav media_prev_fav media_volume_down media_volume_up', SAME),
  signed('adjust_volume', SAME, { volume: 11 }, { volume: 10 }),
  signed(
    'add_charge_schedule',
    SAME,
    { ...here, days_of_week: 'Monday,Friday', start_time: 0 },
    {
      ...here,
      days_of_week: 'Monday,Friday',
      start_time: 0,
      enabled: true,
      start_enabled: true,
      end_enabled: false,
    },
  ),
  signed('add_precondition_schedule', SAME, {
    ...here,
    days_of_week: 'Weekdays',
    enabled: true,
    precondition_time: 420,
  }),
  signed('remove_charge_schedule remove_precondition_schedule', SAME, { id: 1 }),
  direct(
    'navigation_request',
    SAME,
    { value: address },
    { type: 'share_ext_content_raw', value: address, locale: 'en-US', timestamp_ms: 'now' },
  ),
  direct('navigation_gps_request', SAME, here, { ...here, order: 1 }),
  direct('navigation_sc_request', SAME, { id: 42 }, { id: 42, order: 1 }),
  signed('schedule_software_update', SAME, { offset_sec: 3600 }),
  signed('cancel_software_update', SAME),
  signed('set_vehicle_name', SAME, { vehicle_name: 'Blue <b>' }),
].flat();
