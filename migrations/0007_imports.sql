alter table imports
  add column status text not null default 'completed',
  add column format text,
  add column dry_run boolean not null default false,
  add column options jsonb not null default '{}',
  -- The content's SHA-256. With the options, it finds the import that a command resumes.
  add column content_hash text,
  -- Under DATA_DIR/uploads, for as long as a job may need it. Null for an import by the command line.
  add column stored_file text,
  add column batches_done integer not null default 0,
  add column rows_taken bigint not null default 0,
  add column progress double precision not null default 0,
  add column seconds_left integer,
  add column error text,
  -- By VIN: the period that was read, and what the import did to the vehicle.
  add column cars jsonb not null default '{}',
  add column report jsonb;
update imports set progress = 1 where finished_at is not null;
update imports set status = 'failed', error = 'The import was interrupted.' where finished_at is null;
create index on imports (owner_id, id);

create table import_refusals (
  import_id integer not null references imports on delete cascade,
  position bigint not null,
  location text not null,
  reason text not null,
  primary key (import_id, position)
);

-- The digest tells whether the user has changed the geofence since.
create table import_geofences (
  geofence_id integer primary key references geofences on delete cascade,
  import_id integer not null references imports on delete cascade,
  digest text not null
);

-- Kept by time and not by charge, so that files may come in any order.
create table import_costs (
  vehicle_id integer not null references vehicles on delete cascade,
  started_at timestamptz not null,
  ended_at timestamptz not null,
  import_id integer not null references imports on delete cascade,
  amount double precision not null,
  currency text not null,
  primary key (vehicle_id, started_at, ended_at)
);
-- What imports last wrote to manual_cost. When the two differ, the user has had their say.
alter table charges add column imported_cost double precision;

-- By vehicle, so that one user's labels never name another's places.
create table import_addresses (
  vehicle_id integer not null references vehicles on delete cascade,
  latitude double precision not null,
  longitude double precision not null,
  import_id integer not null references imports on delete cascade,
  label text not null,
  primary key (vehicle_id, latitude, longitude)
);
