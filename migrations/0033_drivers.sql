-- A source is 'person' or 'rule'. A value without one was set by a person.
alter table drives add column driver text, add column purpose_source text, add column driver_source text;
create index on drives (vehicle_id, driver) where driver is not null;
