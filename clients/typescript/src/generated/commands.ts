// Written by `npm run codegen` from the router. Do not edit.

/** Each command's parameters. */
export interface Commands {
  wake: Record<string, never>;
  wake_up: Record<string, never>;
  lock: Record<string, never>;
  unlock: Record<string, never>;
  set_sentry_mode: {
    on?: boolean;
  };
  sentry_on: {
    on?: true;
  };
  sentry_off: {
    on?: false;
  };
  speed_limit_on: {
    pin: string;
  };
  speed_limit_off: {
    pin: string;
  };
  speed_limit_set_limit: {
    limit_mph: number;
  };
  speed_limit_clear_pin: {
    pin: string;
  };
  speed_limit_clear_pin_admin: Record<string, never>;
  guest_mode_on: {
    enable?: true;
  };
  guest_mode_off: {
    enable?: false;
  };
  erase_user_data: Record<string, never>;
  valet_on: {
    on?: true;
    password: string;
  };
  valet_off: {
    on?: false;
    password?: string;
  };
  set_valet_mode: {
    on: boolean;
    password?: string;
  };
  reset_valet_pin: Record<string, never>;
  set_pin_to_drive: {
    on: boolean;
    password?: string;
  };
  reset_pin_to_drive_pin: Record<string, never>;
  clear_pin_to_drive_admin: Record<string, never>;
  parental_controls_activate: {
    pin: string;
  };
  parental_controls_deactivate: {
    pin: string;
  };
  parental_controls_enable_setting: {
    enable: boolean;
    /** A restriction of parental controls */
    setting: "SpeedLimit" | "Acceleration" | "SafetyFeatures" | "Curfew" | "BrowserBlocked" | "TheaterBlocked" | "ArcadeBlocked";
  };
  parental_controls_set_speed_limit: {
    limit_mph: number;
  };
  parental_controls_clear_pin_admin: Record<string, never>;
  climate_on: Record<string, never>;
  climate_off: Record<string, never>;
  set_temps: {
    /** °C */
    driver_temp?: number;
    /** °C */
    passenger_temp?: number;
  };
  seat_heater: {
    /** 0 front left, 1 front right, 2 rear left, 4 rear centre, 5 rear right */
    heater?: number;
    /** In place of `heater`; also reaches the third row */
    seat_position?: number;
    level: number;
  };
  seat_cooler: {
    /** 1 front left, 2 front right */
    seat_position: number;
    seat_cooler_level: number;
  };
  auto_seat_climate: {
    /** 1 front left, 2 front right */
    auto_seat_position: number;
    auto_climate_on: boolean;
  };
  steering_wheel_heat: {
    on: boolean;
  };
  steering_wheel_level: {
    /** 0 off, 1 low, 3 high */
    level: number;
  };
  auto_steering_heat: {
    on: boolean;
  };
  bioweapon_on: {
    on?: true;
    manual_override?: boolean;
  };
  bioweapon_off: {
    on?: false;
    manual_override?: boolean;
  };
  cop_on: {
    on?: true;
    fan_only?: false;
  };
  cop_fan_only: {
    on?: true;
    fan_only?: true;
  };
  cop_off: {
    on?: false;
    fan_only?: false;
  };
  set_cop_temp: {
    /** 0 low, 1 medium, 2 high */
    cop_activation_temp?: number;
    /** The vendor's name for `cop_activation_temp` */
    cop_temp?: number;
  };
  climate_keeper_off: {
    climate_keeper_mode?: 0;
    manual_override?: boolean;
  };
  climate_keeper_on: {
    climate_keeper_mode?: 1;
    manual_override?: boolean;
  };
  dog_mode: {
    climate_keeper_mode?: 2;
    manual_override?: boolean;
  };
  camp_mode: {
    climate_keeper_mode?: 3;
    manual_override?: boolean;
  };
  preconditioning_max: {
    on?: true;
    manual_override?: boolean;
  };
  preconditioning_reset: {
    on?: false;
    manual_override?: boolean;
  };
  open_charge_port: Record<string, never>;
  charge_port_open: Record<string, never>;
  close_charge_port: Record<string, never>;
  charge_port_close: Record<string, never>;
  charge_start: Record<string, never>;
  charge_stop: Record<string, never>;
  set_charge_limit: {
    percent: number;
  };
  set_charging_amps: {
    charging_amps: number;
  };
  charge_max_range: Record<string, never>;
  charge_standard: Record<string, never>;
  set_low_power_mode: {
    enable: boolean;
  };
  keep_accessory_power_mode: {
    enable: boolean;
  };
  actuate_frunk: {
    which_trunk?: "front";
  };
  frunk: {
    which_trunk?: "front";
  };
  frunk_open: {
    which_trunk?: "front";
  };
  actuate_trunk: {
    /** Which trunk to move */
    which_trunk?: "front" | "rear";
  };
  trunk_open: {
    which_trunk?: "rear";
  };
  open_tonneau: Record<string, never>;
  close_tonneau: Record<string, never>;
  stop_tonneau: Record<string, never>;
  honk_horn: Record<string, never>;
  honk: Record<string, never>;
  flash_lights: Record<string, never>;
  flash: Record<string, never>;
  boombox_fart: {
    sound?: 0;
  };
  boombox_ping: {
    sound?: 2000;
  };
  remote_boombox: {
    sound: number;
  };
  vent_windows: {
    command?: "vent";
    lat?: number;
    lon?: number;
  };
  close_windows: {
    command?: "close";
    lat?: number;
    lon?: number;
  };
  sunroof_vent: {
    state?: "vent";
  };
  sunroof_close: {
    state?: "close";
  };
  sunroof_stop: {
    state?: "stop";
  };
  trigger_homelink: {
    lat: number;
    lon: number;
    token?: string;
  };
  remote_start_drive: {
    /** Discarded: the vendor needs none */
    password?: string;
  };
  media_toggle_playback: Record<string, never>;
  media_next_track: Record<string, never>;
  media_prev_track: Record<string, never>;
  media_next_fav: Record<string, never>;
  media_prev_fav: Record<string, never>;
  media_volume_up: Record<string, never>;
  media_volume_down: Record<string, never>;
  adjust_volume: {
    volume: number;
  };
  set_scheduled_departure: {
    enable: boolean;
    /** Minutes after the car's local midnight */
    departure_time?: number;
    /** Minutes after the car's local midnight */
    end_off_peak_time?: number;
    preconditioning_enabled?: boolean;
    preconditioning_weekdays_only?: boolean;
    off_peak_charging_enabled?: boolean;
    off_peak_charging_weekdays_only?: boolean;
  };
  set_scheduled_charging: {
    enable: boolean;
    /** Minutes after the car's local midnight */
    time?: number;
  };
  add_charge_schedule: {
    /** All, Weekdays or days such as Monday,Friday */
    days_of_week: string;
    enabled?: boolean;
    lat: number;
    lon: number;
    /** Replaces the schedule with this id */
    id?: number;
    one_time?: boolean;
    /** Default: whether start_time is given */
    start_enabled?: boolean;
    /** Minutes after the car's local midnight */
    start_time?: number;
    /** Default: whether end_time is given */
    end_enabled?: boolean;
    /** Minutes after the car's local midnight */
    end_time?: number;
  };
  remove_charge_schedule: {
    id: number;
  };
  add_precondition_schedule: {
    /** All, Weekdays or days such as Monday,Friday */
    days_of_week: string;
    enabled?: boolean;
    lat: number;
    lon: number;
    /** Replaces the schedule with this id */
    id?: number;
    one_time?: boolean;
    /** Minutes after the car's local midnight */
    precondition_time: number;
  };
  remove_precondition_schedule: {
    id: number;
  };
  navigation_request: {
    type?: "share_ext_content_raw";
    /** Where to go */
    value: {
      /** An address */
      "android.intent.extra.TEXT": string;
    };
    locale?: string;
    /** Default: now */
    timestamp_ms?: number | string;
  };
  navigation_gps_request: {
    lat: number;
    lon: number;
    order?: number;
  };
  navigation_sc_request: {
    id: number;
    order?: number;
  };
  schedule_software_update: {
    offset_sec: number;
  };
  cancel_software_update: Record<string, never>;
  set_vehicle_name: {
    vehicle_name: string;
  };
}
