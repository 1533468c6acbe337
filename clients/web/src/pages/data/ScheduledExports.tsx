import { Button } from '@mantine/core';
import type { ScheduledExport } from '@voltrail/client';
import {
  ConfirmButton,
  changedCron,
  cronOf,
  describeCron,
  describeMissing,
  type Fields,
  FormButton,
  PagedTable,
  Panel,
  SCHEDULE_FIELDS,
  scheduleValues,
  useAction,
  useFormat,
  useMayChange,
  withoutSchedule,
} from '../../kit';
import { canNarrow, describeExport, EXPORT_FIELDS } from './export-fields';
import { RowActions } from './file-parts';

const WEEKLY = {
  type: 'drives',
  format: 'csv',
  ...scheduleValues('0 6 * * 1'),
  keep: 5,
  enabled: true,
} as const;
// An account's export hides these fields, and the server would keep them as they were.
const WHOLE = { vehicle_id: null, period_days: null, format: 'json' } as const;

const FIELDS = [
  { name: 'name', label: 'Name', type: 'text', required: true },
  ...EXPORT_FIELDS,
  {
    name: 'period_days',
    label: 'Days before each run',
    type: 'number',
    integer: true,
    min: 1,
    max: 3660,
    hint: 'Leave empty for all history',
    when: canNarrow,
  },
  ...SCHEDULE_FIELDS,
  { name: 'keep', label: 'Files to keep', type: 'number', required: true, integer: true, min: 1, max: 100 },
  { name: 'enabled', label: 'Enabled', type: 'switch' },
] as const satisfies Fields;

export function ScheduledExports() {
  const format = useFormat();
  const create = useAction('scheduledExports.create', { success: 'Export scheduled' });
  const mayChange = useMayChange();
  return (
    <Panel
      title="Scheduled exports"
      actions={
        mayChange && (
          <FormButton
            label="Schedule an export"
            fields={FIELDS}
            initial={WEEKLY}
            submitLabel="Save"
            onSubmit={(values) => create.mutateAsync({ ...withoutSchedule(values), cron: cronOf(values) })}
          />
        )
      }
    >
      <PagedTable
        label="Scheduled exports"
        path="scheduledExports.list"
        filter={{}}
        empty="No exports are scheduled. Their files would appear under Files."
        columns={[
          { title: 'Name', cell: (row) => row.name },
          { title: 'Export', wide: true, cell: describeExport },
          { title: 'Schedule', wide: true, cell: (row) => describeCron(row.cron) },
          {
            title: 'Next',
            cell: (row) =>
              row.enabled ? format.dateTime(row.next_run_at) : (describeMissing(row.missing) ?? 'Off'),
          },
          { title: '', right: true, cell: (row) => mayChange && <Actions schedule={row} /> },
        ]}
      />
    </Panel>
  );
}

function Actions({ schedule }: { schedule: ScheduledExport }) {
  const id = { schedule_id: schedule.id };
  const run = useAction('scheduledExports.run', { success: 'Export started. It is under Files' });
  const update = useAction('scheduledExports.update', { success: 'Schedule saved' });
  const remove = useAction('scheduledExports.delete', { success: 'Schedule deleted' });
  return (
    <RowActions>
      <Button size="xs" variant="subtle" loading={run.isPending} onClick={() => run.mutate(id)}>
        Run now
      </Button>
      <FormButton
        subtle
        label="Edit"
        title="Edit scheduled export"
        fields={FIELDS}
        initial={{ ...schedule, ...scheduleValues(schedule.cron) }}
        submitLabel="Save"
        onSubmit={(values, changes) =>
          update.mutateAsync({
            ...withoutSchedule(changes),
            cron: changedCron(values, changes),
            ...(changes.type === 'account' && WHOLE),
            ...id,
          })
        }
      />
      <ConfirmButton
        danger
        question={`Delete the schedule ${schedule.name}?`}
        onConfirm={() => remove.mutate(id)}
      >
        Delete
      </ConfirmButton>
    </RowActions>
  );
}
