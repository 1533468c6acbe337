// TeslaMateApi 1.25.0's replies, written from its own description. No member may be missing or added.
import { z } from 'zod';

const o = z.strictObject;
/** The apps parse these into 32 bits. */
const i = z.int32();
const f = z.number();
const s = z.string();
const b = z.boolean();
const t = z.string().regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$/);
const each = (type: z.ZodType, names: string) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, type]));
const list = (item: z.ZodType) => z.array(item).min(1).nullable();
const data = (members: z.ZodRawShape) => o({ data: o(members) });

const car = o({ car_id: i, car_name: s });
const units = o({ unit_of_length: z.enum(['km', 'mi']), unit_of_temperature: z.enum(['C', 'F']) });
const car_exterior = o(each(s, 'exterior_color spoiler_type wheel_type'));
const model = z.enum(['S', '3', 'X', 'Y']);
const location = o(each(f, 'latitude longitude'));
const duration = { duration_min: i, duration_str: z.string().regex(/^\d\d+:[0-5]\d$/) };

export const Cars = data({
  cars: list(
    o({
      car_id: i,
      name: s,
      car_details: o({
        eid: z.int(),
        vid: z.int(),
        vin: s,
        model,
        trim_badging: s,
        efficiency: f.nullable(),
      }),
      car_exterior,
      car_settings: o({
        ...each(i, 'suspend_min suspend_after_idle_min'),
        ...each(b, 'req_not_unlocked free_supercharging use_streaming_api'),
      }),
      teslamate_details: o(each(t, 'inserted_at updated_at')),
      teslamate_stats: o(each(i, 'total_charges total_drives total_updates')),
    }),
  ),
});

export const Status = data({
  car,
  units: units.extend({ unit_of_pressure: z.enum(['bar', 'psi']) }),
  status: o({
    display_name: s,
    state: z.enum(['online', 'asleep', 'offline', 'driving', 'charging', 'suspended', 'updating']),
    state_since: t,
    odometer: f,
    car_status: o({
      ...each(
        b,
        `healthy locked sentry_mode windows_open doors_open driver_front_door_open driver_rear_door_open
         passenger_front_door_open passenger_rear_door_open trunk_open frunk_open is_user_present`,
      ),
      center_display_state: i,
    }),
    car_details: o({ model, trim_badging: s }),
    car_exterior,
    car_geodata: o({ geofence: s, location, ...location.shape }),
    car_versions: o({ version: s, update_available: b, update_version: s }),
    driving_details: o({
      shift_state: z.enum(['P', 'R', 'N', 'D', '']),
      ...each(i, 'power speed heading elevation'),
      active_route: o({
        destination: s,
        energy_at_arrival: i,
        ...each(f, 'distance_to_arrival minutes_to_arrival traffic_minutes_delay'),
        location,
      }),
      active_route_destination: s,
      ...each(f, 'active_route_latitude active_route_longitude'),
    }),
    climate_details: o({
      ...each(b, 'is_climate_on is_preconditioning'),
      ...each(f, 'inside_temp outside_temp'),
      climate_keeper_mode: s,
    }),
    battery_details: o({
      ...each(f, 'est_battery_range rated_battery_range ideal_battery_range'),
      ...each(i, 'battery_level usable_battery_level'),
    }),
    charging_details: o({
      ...each(b, 'plugged_in charge_port_door_open'),
      charging_state: s.lowercase(),
      ...each(f, 'charge_energy_added time_to_full_charge'),
      ...each(
        i,
        `charge_limit_soc charger_actual_current charger_phases charger_power charger_voltage
         charge_current_request charge_current_request_max`,
      ),
      scheduled_charging_start_time: t,
    }),
    tpms_details: o({
      ...each(f, 'tpms_pressure_fl tpms_pressure_fr tpms_pressure_rl tpms_pressure_rr'),
      ...each(b, 'tpms_soft_warning_fl tpms_soft_warning_fr tpms_soft_warning_rl tpms_soft_warning_rr'),
    }),
  }),
});

const driveRange = o({ start_range: f, end_range: f, range_diff: f.min(0) });
const drive = o({
  drive_id: i,
  ...each(t, 'start_date end_date'),
  ...each(s, 'start_address end_address'),
  ...duration,
  odometer_details: o(each(f, 'odometer_start odometer_end odometer_distance')),
  ...each(i, 'speed_max power_max power_min'),
  speed_avg: f,
  battery_details: o({
    ...each(i, 'start_usable_battery_level start_battery_level end_usable_battery_level end_battery_level'),
    ...each(b, 'reduced_range is_sufficiently_precise'),
  }),
  range_ideal: driveRange,
  range_rated: driveRange,
  ...each(f.nullable(), 'outside_temp_avg inside_temp_avg energy_consumed_net consumption_net'),
});
const driveDetail = o({
  ...each(i, 'detail_id speed power battery_level'),
  date: t,
  ...each(f, 'latitude longitude odometer'),
  ...each(i.nullable(), 'usable_battery_level elevation'),
  climate_info: o({
    ...each(f.nullable(), 'inside_temp outside_temp driver_temp_setting passenger_temp_setting'),
    ...each(b.nullable(), 'is_climate_on is_rear_defroster_on is_front_defroster_on'),
    fan_status: i.nullable(),
  }),
  battery_info: o({
    ...each(f.nullable(), 'est_battery_range ideal_battery_range rated_battery_range'),
    ...each(b.nullable(), 'battery_heater battery_heater_on battery_heater_no_power'),
  }),
});
export const Drives = data({ car, units, drives: list(drive) });
export const Drive = data({ car, units, drive: drive.extend({ drive_details: list(driveDetail) }) });

const chargeRange = o(each(f, 'start_range end_range'));
const charge = o({
  charge_id: i,
  ...each(t, 'start_date end_date'),
  address: s,
  ...duration,
  ...each(f, 'charge_energy_added charge_energy_used cost outside_temp_avg odometer latitude longitude'),
  battery_details: o(each(i, 'start_battery_level end_battery_level')),
  range_ideal: chargeRange,
  range_rated: chargeRange,
});
const charger = o(
  each(i, 'charger_actual_current charger_phases charger_pilot_current charger_power charger_voltage'),
);
const batteryInfo = o({
  rated_battery_range: f,
  ...each(b, 'battery_heater battery_heater_on'),
  battery_heater_no_power: b.nullable(),
});
const chargeDetail = o({
  ...each(i, 'detail_id battery_level usable_battery_level'),
  date: t,
  ...each(f, 'charge_energy_added outside_temp'),
  not_enough_power_to_heat: b.nullable(),
  conn_charge_cable: s,
  charger_details: charger,
  battery_info: batteryInfo.extend({ ideal_battery_range: f }),
  fast_charger_info: o({ fast_charger_present: b, ...each(s, 'fast_charger_brand fast_charger_type') }),
});
export const Charges = data({ car, units, charges: list(charge) });
export const Charge = data({ car, units, charge: charge.extend({ charge_details: list(chargeDetail) }) });

const unlessUnknown = s.min(1).optional();
export const CurrentCharge = data({
  car,
  units,
  charge: o({
    charge_id: i,
    start_date: t,
    is_charging: b,
    address: s,
    ...duration,
    ...each(f, 'charge_energy_added cost outside_temp_avg odometer'),
    battery_details: o(each(i, 'start_battery_level current_battery_level')),
    rated_range: o(each(f, 'start_range current_range added_range')),
    charge_details: list(
      chargeDetail.extend({
        conn_charge_cable: unlessUnknown,
        charger_details: charger.extend({ charger_phases: z.literal([1, 3]) }),
        battery_info: batteryInfo,
        fast_charger_info: o({
          fast_charger_present: b,
          ...each(unlessUnknown, 'fast_charger_brand fast_charger_type'),
        }),
      }),
    ),
  }),
});

export const BatteryHealth = data({
  car,
  units,
  battery_health: o(
    each(
      f,
      'max_range current_range max_capacity current_capacity rated_efficiency battery_health_percentage',
    ),
  ),
});

export const Updates = data({
  car,
  updates: list(o({ update_id: i, ...each(t, 'start_date end_date'), version: s })),
});

export const Settings = data({
  settings: o({
    setting_id: i,
    account_info: o(each(t, 'inserted_at updated_at')),
    teslamate_units: units,
    teslamate_webgui: o({ preferred_range: z.enum(['rated', 'ideal']), language: s }),
    teslamate_urls: o(each(s, 'base_url grafana_url')),
  }),
});

export const Greeting = o({ message: s, path: s });
export const Commands = o({ enabled_commands: z.array(s.startsWith('/')) });
export const Failure = o({ error: s.min(1) });
