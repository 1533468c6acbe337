-- A car's id in TeslaMate, and whether its topics keep it.
create table teslamate_ids (
  vehicle_id integer primary key references vehicles on delete cascade,
  imported_id integer not null,
  keep boolean not null default false
);
