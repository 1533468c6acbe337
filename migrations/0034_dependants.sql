-- What a row was switched off for the want of, as in [{"kind": "geofence", "name": "Home"}].
alter table alert_rules add column missing jsonb not null default '[]';
alter table automations add column missing jsonb not null default '[]';
alter table schedules add column missing jsonb not null default '[]';
alter table scheduled_exports add column missing jsonb not null default '[]';

alter table automation_runs
  add column manual boolean not null default false,
  add column ignore_conditions boolean not null default false,
  add column failure text;

-- The rest mends rows that name something deleted, whose name is no longer known.
-- A rule or automation without a channel has gone on raising alerts and sending commands, so it stays on.
update alert_rules r set channel_ids = kept.ids
from (
  select r.id, coalesce(jsonb_agg(c.id order by at) filter (where c.id is not null), '[]') as ids
  from alert_rules r
  cross join jsonb_array_elements_text(case when jsonb_typeof(channel_ids) = 'array' then channel_ids end)
    with ordinality named (id, at)
  left join channels c on c.id = named.id::int
  group by r.id having count(c.id) < count(*)
) kept where kept.id = r.id;

update automations set channel_ids = array(select id from channels where id = any(channel_ids) order by id)
where not channel_ids <@ array(select id from channels);
update automations set missing = missing || '[{"kind": "alert_rule", "name": null}]', rule_id = null
where trigger = 'rule' and not exists (select from alert_rules where id = rule_id);
update automations set missing = missing || '[{"kind": "geofence", "name": null}]'
where exists (
  select from jsonb_array_elements(conditions) condition
  where condition->>'type' = 'place'
    and not exists (select from geofences where id = (condition->>'geofence_id')::int)
);
update automations set enabled = false, next_run_at = null where missing <> '[]';

update schedules set missing = missing || '[{"kind": "channel", "name": null}]'
where channel_ids <> '{}' and not exists (select from channels where id = any(channel_ids));
update schedules set channel_ids = array(select id from channels where id = any(channel_ids) order by id)
where not channel_ids <@ array(select id from channels);
update schedules set missing = missing || '[{"kind": "vehicle", "name": null}]'
where vehicle_ids <> '{}' and not exists (select from vehicles where id = any(vehicle_ids));
update schedules set vehicle_ids = array(select id from vehicles where id = any(vehicle_ids) order by id)
where not vehicle_ids <@ array(select id from vehicles);
update schedules set enabled = false, next_run_at = null where missing <> '[]';

update scheduled_exports set missing = '[{"kind": "geofence", "name": null}]', enabled = false,
  next_run_at = null, filter = filter - 'geofence_id'
where filter->>'geofence_id' is not null
  and not exists (select from geofences where id = (filter->>'geofence_id')::int);
