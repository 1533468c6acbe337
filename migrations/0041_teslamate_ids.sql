-- A car's id in the TeslaMate that an import came from.
create table import_teslamate_ids (
  vehicle_id integer not null references vehicles on delete cascade,
  import_id integer not null references imports on delete cascade,
  teslamate_id integer not null,
  primary key (vehicle_id, import_id)
);

-- The cars that keep such an id in TeslaMate's topics. One that the owner typed outlives an undo.
create table teslamate_ids (
  vehicle_id integer primary key references vehicles on delete cascade,
  topic_id integer not null unique,
  typed boolean not null
);
