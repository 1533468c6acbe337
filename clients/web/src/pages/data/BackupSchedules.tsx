import { Button } from '@mantine/core';
import type { BackupConfig } from '@voltrail/client';
import {
  ConfirmButton,
  changedCron,
  cronOf,
  DataTable,
  describeCron,
  type Fields,
  FormButton,
  Loaded,
  labelIn,
  Panel,
  SCHEDULE_FIELDS,
  scheduleValues,
  useAction,
  useApi,
  useFormat,
  withoutSchedule,
} from '../../kit';
import { RowActions, STORAGES } from './file-parts';

const FIELDS = [
  { name: 'name', label: 'Name', type: 'text', required: true },
  ...SCHEDULE_FIELDS,
  {
    name: 'retention_days',
    label: 'Days to keep',
    type: 'number',
    integer: true,
    min: 1,
    max: 36_500,
    required: true,
    hint: 'The newest good backup is always kept',
  },
  {
    name: 'storage_type',
    label: 'Storage',
    type: 'select',
    required: true,
    options: STORAGES,
  },
  { name: 'enabled', label: 'Enabled', type: 'switch' },
] as const satisfies Fields;
const NIGHTLY = {
  name: 'Nightly',
  ...scheduleValues('30 3 * * *'),
  retention_days: 30,
  storage_type: 'local',
  enabled: true,
} as const;

export function BackupSchedules() {
  const format = useFormat();
  const configs = useApi('backupConfigs.list');
  const create = useAction('backupConfigs.create', { success: 'Schedule added' });
  return (
    <Panel
      title="Schedules"
      actions={
        <FormButton
          label="Add schedule"
          fields={FIELDS}
          initial={NIGHTLY}
          submitLabel="Save"
          onSubmit={(values) => create.mutateAsync({ ...withoutSchedule(values), schedule: cronOf(values) })}
        />
      }
    >
      <Loaded query={configs} empty="Nothing is backed up until you add a schedule.">
        {(rows) => (
          <DataTable
            label="Backup schedules"
            rows={rows}
            columns={[
              { title: 'Name', cell: (row) => row.name },
              {
                title: 'Schedule',
                wide: true,
                cell: (row) => <span title={row.timezone}>{describeCron(row.schedule)}</span>,
              },
              { title: 'Next', cell: (row) => (row.enabled ? format.dateTime(row.next_run_at) : 'Off') },
              { title: 'Days kept', wide: true, cell: (row) => row.retention_days },
              { title: 'Storage', wide: true, cell: (row) => labelIn(STORAGES, row.storage_type) },
              { title: '', right: true, cell: (row) => <Actions config={row} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function Actions({ config }: { config: BackupConfig }) {
  const id = { config_id: config.id };
  const trigger = useAction('backupConfigs.trigger', { success: 'Backup started' });
  const update = useAction('backupConfigs.update', { success: 'Schedule saved' });
  const remove = useAction('backupConfigs.delete', { success: 'Schedule deleted' });
  return (
    <RowActions>
      <Button size="xs" variant="subtle" loading={trigger.isPending} onClick={() => trigger.mutate(id)}>
        Run now
      </Button>
      <FormButton
        subtle
        label="Edit"
        title="Edit schedule"
        fields={FIELDS}
        initial={{ ...config, ...scheduleValues(config.schedule) }}
        submitLabel="Save"
        onSubmit={(values, changes) =>
          update.mutateAsync({ ...withoutSchedule(changes), schedule: changedCron(values, changes), ...id })
        }
      />
      <ConfirmButton
        danger
        question={`Delete the schedule ${config.name}? Its backups stay.`}
        onConfirm={() => remove.mutate(id)}
      >
        Delete
      </ConfirmButton>
    </RowActions>
  );
}
