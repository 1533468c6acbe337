/** Tables with the names and types that TeslaMate's published migrations lead to, less columns of no interest. */
export const TABLES = `
create schema private;
create type public.states_status as enum ('online', 'offline', 'asleep');
create type public.billing_type as enum ('per_kwh', 'per_minute');
create table private.tokens (id integer, refresh bytea, access bytea);
create table public.cars (id smallint, eid bigint, vid bigint, model varchar(255), efficiency float8, vin text,
  name text, trim_badging text);
create table public.addresses (id integer, display_name varchar(512), latitude numeric(8,6), longitude numeric(9,6),
  name varchar(255), house_number varchar(255), road varchar(255), city varchar(255), country varchar(255), raw jsonb);
create table public.geofences (id integer, name varchar(255) not null, latitude numeric(8,6) not null,
  longitude numeric(9,6) not null, radius smallint not null, cost_per_unit numeric(6,4), session_fee numeric(6,2),
  billing_type public.billing_type not null);
create table public.drives (id integer, start_date timestamp not null, end_date timestamp,
  outside_temp_avg numeric(4,1), speed_max smallint, power_max smallint, power_min smallint,
  start_ideal_range_km numeric(6,2), end_ideal_range_km numeric(6,2), start_km float8, end_km float8, distance float8,
  duration_min smallint, car_id smallint not null, inside_temp_avg numeric(4,1), start_address_id integer,
  end_address_id integer, start_rated_range_km numeric(6,2), end_rated_range_km numeric(6,2),
  start_position_id integer, end_position_id integer, start_geofence_id integer, end_geofence_id integer);
create table public.positions (id integer, date timestamp not null, latitude numeric(8,6) not null,
  longitude numeric(9,6) not null, speed smallint, power smallint, odometer float8,
  ideal_battery_range_km numeric(6,2), battery_level smallint, outside_temp numeric(4,1), elevation smallint,
  fan_status integer, driver_temp_setting numeric(4,1), passenger_temp_setting numeric(4,1), is_climate_on boolean,
  is_rear_defroster_on boolean, is_front_defroster_on boolean, car_id smallint not null, drive_id integer,
  inside_temp numeric(4,1), battery_heater boolean, battery_heater_on boolean, battery_heater_no_power boolean,
  est_battery_range_km numeric(6,2), rated_battery_range_km numeric(6,2), usable_battery_level smallint,
  tpms_pressure_fl numeric(4,1), tpms_pressure_fr numeric(4,1), tpms_pressure_rl numeric(4,1),
  tpms_pressure_rr numeric(4,1));
create table public.charging_processes (id integer, start_date timestamp not null, end_date timestamp,
  charge_energy_added numeric(8,2), start_ideal_range_km numeric(6,2), end_ideal_range_km numeric(6,2),
  start_battery_level smallint, end_battery_level smallint, duration_min smallint, outside_temp_avg numeric(4,1),
  car_id smallint not null, position_id integer not null, address_id integer, start_rated_range_km numeric(6,2),
  end_rated_range_km numeric(6,2), geofence_id integer, charge_energy_used numeric(8,2), cost numeric(6,2));
create table public.charges (id integer, date timestamp not null, battery_heater_on boolean, battery_level smallint,
  charge_energy_added numeric(8,2) not null, charger_actual_current smallint, charger_phases smallint,
  charger_pilot_current smallint, charger_power smallint not null, charger_voltage smallint,
  fast_charger_present boolean, conn_charge_cable varchar(255), fast_charger_brand varchar(255),
  fast_charger_type varchar(255), ideal_battery_range_km numeric(6,2) not null, not_enough_power_to_heat boolean,
  outside_temp numeric(4,1), charging_process_id integer not null, battery_heater boolean,
  battery_heater_no_power boolean, rated_battery_range_km numeric(6,2), usable_battery_level smallint);
create table public.states (id integer, state public.states_status not null, start_date timestamp not null,
  end_date timestamp, car_id smallint not null);
create table public.updates (id integer, start_date timestamp not null, end_date timestamp, version varchar(255),
  car_id smallint not null);
`;

/** The columns of each table in the schema public, in order. */
export const COLUMNS = new Map(
  [...TABLES.matchAll(/create table public\.(\w+) \(([^;]+);/g)].map(([, table = '', body = '']) => [
    table,
    body.split(/,\s+/).map((column) => column.split(' ')[0] ?? ''),
  ]),
);

/** What a dump has after its data. */
export const INDEXES = `
${[...COLUMNS.keys()].map((table) => `alter table public.${table} add primary key (id);`).join('\n')}
create index on public.positions (date);
create index on public.positions (car_id);
create index on public.positions (drive_id, date);
create index on public.positions (car_id, date, (ideal_battery_range_km is not null))
  where ideal_battery_range_km is not null;
create index on public.charges (date);
create index on public.charges (charging_process_id);
alter table public.positions add foreign key (car_id) references public.cars,
  add foreign key (drive_id) references public.drives;
alter table public.charges add foreign key (charging_process_id) references public.charging_processes;
alter table public.charging_processes add foreign key (position_id) references public.positions;
`;
