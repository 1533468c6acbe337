const TYPES = { b: 'boolean', n: 'number', s: 'string' } as const;

const WITHOUT_PARAMETERS =
  `door_lock door_unlock honk_horn flash_lights auto_conditioning_start auto_conditioning_stop
  charge_start charge_stop charge_standard charge_max_range charge_port_door_open charge_port_door_close
  media_toggle_playback media_next_track media_prev_track media_next_fav media_prev_fav media_volume_up
  media_volume_down reset_valet_pin reset_pin_to_drive_pin clear_pin_to_drive_admin speed_limit_clear_pin_admin
  erase_user_data cancel_software_update remote_start_drive open_tonneau close_tonneau stop_tonneau
  parental_controls_clear_pin_admin`.split(/\s+/);

/** What the proxy reads, as `name:type`. A `?` marks an optional one, and other keys are ignored. */
const SIGNED = new Map<string, string>([
  ...WITHOUT_PARAMETERS.map((name): [string, string] => [name, '']),
  ...Object.entries({
    speed_limit_activate: 'pin:s',
    speed_limit_deactivate: 'pin:s',
    speed_limit_clear_pin: 'pin:s',
    parental_controls_activate: 'pin:s',
    parental_controls_deactivate: 'pin:s',
    parental_controls_enable_setting: 'setting:s enable:b',
    parental_controls_set_speed_limit: 'limit_mph:n',
    set_low_power_mode: 'enable:b',
    keep_accessory_power_mode: 'enable:b',
    set_valet_mode: 'on:b password:s?',
    set_pin_to_drive: 'on:b password:s?',
    set_sentry_mode: 'on:b',
    remote_steering_wheel_heater_request: 'on:b',
    guest_mode: 'enable:b',
    set_temps: 'driver_temp:n? passenger_temp:n?',
    remote_seat_heater_request: 'seat_position:n level:n',
    remote_seat_cooler_request: 'seat_position:n seat_cooler_level:n',
    remote_auto_seat_climate_request: 'auto_seat_position:n auto_climate_on:b',
    set_cop_temp: 'cop_temp:n',
    set_bioweapon_mode: 'on:b manual_override:b',
    set_preconditioning_max: 'on:b manual_override:b?',
    set_cabin_overheat_protection: 'on:b fan_only:b?',
    set_climate_keeper_mode: 'climate_keeper_mode:n manual_override:b?',
    set_charge_limit: 'percent:n',
    set_charging_amps: 'charging_amps:n',
    speed_limit_set_limit: 'limit_mph:n',
    schedule_software_update: 'offset_sec:n',
    set_vehicle_name: 'vehicle_name:s',
    adjust_volume: 'volume:n',
    actuate_trunk: 'which_trunk:s',
    window_control: 'command:s',
    trigger_homelink: 'lat:n lon:n',
    set_scheduled_charging: 'enable:b time:n?',
    set_scheduled_departure:
      'enable:b departure_time:n? end_off_peak_time:n? preconditioning_enabled:b? preconditioning_weekdays_only:b? off_peak_charging_enabled:b? off_peak_charging_weekdays_only:b?',
    add_charge_schedule:
      'days_of_week:s enabled:b lat:n lon:n start_enabled:b end_enabled:b start_time:n? end_time:n? id:n? one_time:b?',
    add_precondition_schedule: 'days_of_week:s enabled:b lat:n lon:n precondition_time:n id:n? one_time:b?',
    remove_charge_schedule: 'id:n',
    remove_precondition_schedule: 'id:n',
  }),
]);

const RANGES: Record<string, [min: number, max: number]> = {
  'remote_seat_heater_request seat_position': [0, 8],
  'remote_seat_heater_request level': [0, 3],
  'remote_seat_cooler_request seat_position': [1, 2],
  'remote_seat_cooler_request seat_cooler_level': [1, 4],
  'remote_auto_seat_climate_request auto_seat_position': [1, 2],
  'set_cop_temp cop_temp': [1, 3],
  'adjust_volume volume': [0, 10],
};

/** The Fleet API takes these, and the proxy does not. */
export const DIRECT_ONLY: ReadonlySet<string> = new Set([
  'navigation_request',
  'navigation_gps_request',
  'navigation_sc_request',
  'remote_boombox',
  'sun_roof_control',
  'remote_steering_wheel_heat_level_request',
  'remote_auto_steering_wheel_heat_climate_request',
]);

export const isSignable = (command: string): boolean => SIGNED.has(command);

/** The proxy's reason for refusing these parameters, if it has one. */
export function parameterFault(command: string, params: Record<string, unknown>): string | null {
  for (const [, key = '', type, optional] of (SIGNED.get(command) ?? '').matchAll(/(\w+):([bns])(\?)?/g)) {
    const value = params[key];
    if (value === undefined) {
      if (optional) continue;
      return `missing ${key} param`;
    }
    const range = RANGES[`${command} ${key}`];
    const isOutOfRange = range && (Number(value) < range[0] || Number(value) > range[1]);
    if (typeof value !== TYPES[type as keyof typeof TYPES] || isOutOfRange) return `invalid ${key} param`;
  }
  return null;
}
