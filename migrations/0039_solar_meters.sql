-- The newest reading of a house's meter.
create table solar_meters (
  geofence_id integer primary key references geofences on delete cascade,
  export_power_w double precision not null,
  read_at timestamptz not null
);
