-- The time of the checkpoint before which retention has deleted signals. Earlier history is never computed again.
alter table vehicle_work add column retained_from bigint not null default 0;
