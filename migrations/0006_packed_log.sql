-- A vehicle's signals before packed_until are in signal_chunks, and the later ones are rows of signals.
alter table vehicles add column packed_until bigint not null default 0;

-- No later than the vehicle's oldest row. Null when it has none.
alter table vehicle_work add column rows_from bigint;
update vehicle_work set rows_from = 0;

-- Up to 256 samples of one field. The format of data is in src/signals/log/chunk.
create table signal_chunks (
  first_ts bigint not null,
  last_ts bigint not null,
  vehicle_id integer not null,
  count integer not null,
  least_source integer not null,
  greatest_source integer not null,
  field text collate "C" not null,
  data bytea not null,
  others jsonb,
  primary key (vehicle_id, field, first_ts)
) partition by hash (vehicle_id);
alter table signal_chunks alter column data set storage main;

-- Partitions keep each vacuum and index small, and being by vehicle they need no upkeep.
do $$ begin
  for part in 0..7 loop
    execute format('create table signal_chunks_%s partition of signal_chunks
      for values with (modulus 8, remainder %s) with (autovacuum_vacuum_scale_factor = 0.02)', part, part);
  end loop;
end $$;

-- Packing deletes the rows, so their room has to come free soon.
alter table signals set (autovacuum_vacuum_scale_factor = 0.05);

create function unpack_signals(packed bytea, others jsonb)
returns table (ts bigint, number double precision, data jsonb)
language plpgsql immutable parallel safe rows 256 as $$
declare
  multipliers constant float8[] := '{1, 1609.344, 0.44704, 1000, 100000, 3600, 60, 1}';
  divisors constant float8[] := '{1, 1, 1, 1, 1, 1, 1, 3.6}';
  words bigint[] := '{}';
  word bigint := 0;
  shift integer := 0;
  byte bigint;
  place integer := 1;
  size integer;
  form integer;
  typical bigint;
  step bigint;
  items bigint[];
  times bigint[];
  kinds bigint[];
  wholes bigint[];
  series float8[];
  numbers float8[];
  latitudes float8[];
  taken integer := 0;
  positions integer := 0;
begin
  packed := packed || '';
  for i in 0..length(packed) - 1 loop
    byte := get_byte(packed, i);
    word := word | ((byte & 127) << shift);
    if byte < 128 then
      words := words || word;
      word := 0;
      shift := 0;
    else
      shift := shift + 7;
    end if;
  end loop;

  -- Times, sources and kinds, then a form and two columns each for numbers, latitudes and longitudes.
  for part in 1..9 loop
    if part in (4, 6, 8) then
      form := words[place];
      place := place + 1;
    end if;
    size := words[place];
    word := (words[place + 1] >> 1) # -(words[place + 1] & 1);
    typical := (words[place + 2] >> 1) # -(words[place + 2] & 1);
    step := words[place + 3];
    place := place + case size when 0 then 1 when 1 then 2 else 4 end;
    items := case size when 0 then '{}' else array[word] end;
    for i in 2..size loop
      word := word + typical;
      if step > 0 then
        word := word + step * ((words[place] >> 1) # -(words[place] & 1));
        place := place + 1;
      end if;
      items := items || word;
    end loop;

    if part = 1 then times := items;
    elsif part = 3 then kinds := items;
    elsif part in (4, 6, 8) then wholes := items;
    elsif part > 4 then
      series := array(
        select case
          when form % 16 < 15 then whole::float8 / ('1e' || form % 16)::float8
          else (whole + case exponent & 2047 when 0 then 0 else 1::bigint << 52 end)::float8
            * power(2::float8, greatest(exponent & 2047, 1) - 1075) * (1 - 2 * (exponent >> 11))
          end * multipliers[form / 16 + 1] / divisors[form / 16 + 1]
        from unnest(wholes, items) as pair (whole, exponent));
      if part = 5 then numbers := series; elsif part = 7 then latitudes := series; end if;
    end if;
  end loop;

  for i in 1..cardinality(times) loop
    ts := times[i];
    number := null;
    data := null;
    if kinds[i] = 0 then
      taken := taken + 1;
      number := numbers[taken];
    elsif kinds[i] = 1 then
      positions := positions + 1;
      data := jsonb_build_object('latitude', latitudes[positions], 'longitude', series[positions]);
    else
      data := nullif(others -> (kinds[i] - 2)::integer, 'null');
      if jsonb_typeof(data) = 'number' then
        number := data::float8;
        data := null;
      end if;
    end if;
    return next;
  end loop;
end $$;

-- A filter on the two span columns skips whole chunks without unpacking them.
create or replace view reporting.signals as
select vehicle_id, vin, field, timestamptz 'epoch' + ts * interval '1 microsecond' as time, ts as time_us,
  number, case when jsonb_typeof(data) in ('string', 'boolean') then data #>> '{}' end as text,
  coalesce(to_jsonb(number), data) as value, span_from_us, span_to_us
from (
  select vehicle_id, field, ts, number, data, ts as span_from_us, ts as span_to_us from signals
  union all
  select vehicle_id, field, entry.ts, entry.number, entry.data, first_ts, last_ts
  from signal_chunks chunk, unpack_signals(chunk.data, others) entry
) log join vehicles v on v.id = vehicle_id;
