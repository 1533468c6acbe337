-- The start of the first charge of the same plug-in. Null for a charge whose signals are gone.
alter table charges add column plugged_in_at timestamptz;

-- A figure that was given before the pack changed describes the old pack. Null where the time is unknown.
alter table battery_baselines add column set_at timestamptz;
