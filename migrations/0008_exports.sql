create table scheduled_exports (
  id integer generated always as identity primary key,
  owner_id integer not null references users on delete cascade,
  name text not null,
  cron text not null,
  -- The zone in which next_run_at was worked out.
  timezone text not null,
  type text not null,
  format text not null,
  vehicle_id integer references vehicles on delete cascade,
  period_days integer,
  keep integer not null,
  enabled boolean not null,
  next_run_at timestamptz,
  last_run_at timestamptz,
  created_at timestamptz not null
);
create index on scheduled_exports (owner_id);

create table export_jobs (
  id integer generated always as identity primary key,
  owner_id integer not null references users on delete cascade,
  schedule_id integer references scheduled_exports on delete set null,
  type text not null,
  format text not null,
  -- The vehicles whose data the file holds.
  vehicle_ids integer[] not null,
  period_from timestamptz,
  period_to timestamptz,
  status text not null default 'pending' check (status in ('pending', 'running', 'completed', 'failed')),
  progress double precision not null default 0,
  attempts integer not null default 0,
  error text,
  -- Names the file. Unlike the id, it is never used again after a restore.
  file_key uuid not null default gen_random_uuid(),
  size_bytes bigint,
  checksum text,
  created_at timestamptz not null,
  completed_at timestamptz,
  expires_at timestamptz
);
create index on export_jobs (owner_id, id);
create index on export_jobs (schedule_id);
