-- Places, costs, the logbook and the views for SQL clients.

create table gas_price_config (
  singleton boolean primary key default true check (singleton),
  enabled boolean not null default true,
  source text not null default 'eia' check (source in ('eia', 'manual')),
  litres_per_100km double precision not null default 8,
  last_poll timestamptz,
  last_error text
);
insert into gas_price_config default values;

create table gas_prices (
  source text not null,
  recorded_at timestamptz not null,
  price double precision not null,
  unit text not null,
  currency text not null,
  primary key (source, recorded_at)
);
