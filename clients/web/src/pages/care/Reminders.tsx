import { Badge, Text } from '@mantine/core';
import type { Reminder } from '@voltrail/client';
import {
  ConfirmButton,
  type Format,
  FormButton,
  Loaded,
  Panel,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { type CarProps, Detail, Item, Items, joined, wholeDistance } from './parts';
import { LogService } from './ServiceLog';
import { REMINDER_FIELDS } from './service-fields';

const BADGES = {
  due: { color: 'red', label: 'Due' },
  soon: { color: 'orange', label: 'Soon' },
  done: { color: 'gray', label: 'Done' },
  upcoming: undefined,
};

function howFar({ days_left: days, distance_left_m: metres }: Reminder, format: Format): string {
  const words = (sign: number, by: string) =>
    joined(
      [
        days !== null && days * sign > 0 && format.count(days * sign, 'day'),
        metres !== null && metres * sign > 0 && wholeDistance(format, metres * sign),
      ],
      by,
    );
  if (words(-1, ' and ')) return `${words(-1, ' and ')} overdue`;
  if (days === 0 || metres === 0) return 'Today';
  return words(1, ' or ') && `In ${words(1, ' or ')}`;
}

function terms({ due_on, due_odometer_m, every_months, every_m }: Reminder, format: Format): string {
  const either = (time: string | false, metres: number | null) =>
    joined([time, metres !== null && wholeDistance(format, metres)], ' or ');
  const every = either(every_months !== null && format.count(every_months, 'month'), every_m);
  return joined([either(due_on !== null && format.date(due_on), due_odometer_m), every && `every ${every}`]);
}

function Actions({ reminder }: { reminder: Reminder }) {
  const update = useAction('reminders.update', { success: 'Reminder saved' });
  const remove = useAction('reminders.delete', { success: 'Reminder deleted' });
  const reminder_id = reminder.id;
  return (
    <>
      {reminder.status !== 'done' && <LogService vehicle_id={reminder.vehicle_id} reminder={reminder} />}
      <FormButton
        subtle
        label="Edit"
        title="Edit the reminder"
        submitLabel="Save"
        fields={REMINDER_FIELDS}
        initial={reminder}
        onSubmit={(_, changes) => update.mutateAsync({ ...changes, reminder_id })}
      />
      <ConfirmButton
        danger
        question={`Delete the reminder “${reminder.title}”? Its services stay in the log.`}
        onConfirm={() => remove.mutate({ reminder_id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
}

export function Reminders({ vehicle_id, mayChange }: CarProps) {
  const format = useFormat();
  const reminders = useApi('reminders.list', { vehicle_id });
  const channels = useApi('channels.list', {}, { enabled: mayChange }).data;
  const create = useAction('reminders.create', { success: 'Reminder added' });
  const add = (
    <FormButton
      label="Add a reminder"
      submitLabel="Save"
      fields={REMINDER_FIELDS}
      initial={{ notice_days: 14 }}
      onSubmit={(values) => create.mutateAsync({ ...values, vehicle_id })}
    />
  );
  return (
    <Panel title="Reminders" actions={mayChange && add}>
      {channels && !channels.some(({ enabled }) => enabled) && Boolean(reminders.data?.length) && (
        <Detail>To be told when one is due, add a channel under Alerts.</Detail>
      )}
      <Loaded query={reminders} empty="No reminders yet. One can be due by date, by distance, or both.">
        {(rows) => (
          <Items label="Reminders">
            {rows.map((reminder) => {
              const badge = BADGES[reminder.status];
              return (
                <Item
                  key={reminder.id}
                  title={reminder.title}
                  badge={
                    badge && (
                      <Badge variant="light" color={badge.color}>
                        {badge.label}
                      </Badge>
                    )
                  }
                  actions={mayChange && <Actions reminder={reminder} />}
                >
                  <Text size="sm">{howFar(reminder, format)}</Text>
                  <Detail>{terms(reminder, format)}</Detail>
                </Item>
              );
            })}
          </Items>
        )}
      </Loaded>
    </Panel>
  );
}
