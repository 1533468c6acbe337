-- What the users, cars, keys and groups of an entry were called at the time. Null in older entries.
alter table audit_log add column names json;
