alter table geofences add column price_feed_id integer references price_feeds on delete set null;

-- Energy that a car took from the house's own surplus, at the wall.
create table solar_flows (
  vehicle_id integer not null references vehicles on delete cascade,
  starts_at timestamptz not null,
  ends_at timestamptz not null,
  energy_wh double precision not null,
  primary key (vehicle_id, starts_at)
);
