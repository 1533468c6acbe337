-- Which of the vehicles' records an export holds, such as the drives with one tag.
alter table export_jobs add column filter jsonb not null default '{}';
alter table scheduled_exports add column filter jsonb not null default '{}';

alter table scheduled_exports add column group_id integer references vehicle_groups on delete cascade;
create index on scheduled_exports (group_id);
