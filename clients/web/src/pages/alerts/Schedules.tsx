import { Group, SimpleGrid, Stack } from '@mantine/core';
import type { Input } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  type Fields,
  FormButton,
  IfMayChange,
  Loaded,
  useAction,
  useApi,
  useFormat,
  useVehicles,
  type Values,
} from '../../kit';
import { CRON_FIELD, channelFields, channelIds, channelValues, namedOptions } from './form-values';
import { ItemCard } from './ItemCard';

export function Schedules(): ReactNode {
  const format = useFormat();
  const { options, nameOf } = useVehicles();
  const schedules = useApi('schedules.list');
  const channels = useApi('channels.list');
  const create = useAction('schedules.create', { success: 'Schedule created' });
  const update = useAction('schedules.update', { success: 'Schedule saved' });
  const remove = useAction('schedules.delete', { success: 'Schedule deleted' });
  const fields = [
    { name: 'name', label: 'Name', type: 'text', required: true },
    CRON_FIELD,
    { name: 'vehicle_ids', label: 'Vehicles', type: 'multi', options, hint: 'Every car if empty' },
    ...channelFields(namedOptions(channels.data)),
  ] as const satisfies Fields;
  const inputOf = (values: Values<typeof fields>): Input<'schedules.create'> => ({
    name: values.name,
    cron: values.cron,
    vehicle_ids: values.vehicle_ids ?? null,
    channel_ids: channelIds(values),
  });
  return (
    <Stack>
      <IfMayChange>
        <Group justify="flex-end">
          <FormButton
            label="New schedule"
            submitLabel="Create"
            fields={fields}
            initial={{ cron: '0 8 * * MON', ...channelValues() }}
            onSubmit={(values) => create.mutateAsync(inputOf(values))}
          />
        </Group>
      </IfMayChange>
      <Loaded
        query={schedules}
        empty="No schedules yet. A schedule sends a digest of your drives and charges."
      >
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map(({ id, name, cron, enabled, vehicle_ids, channel_ids, next_run_at, last_run_at }) => (
              <ItemCard
                key={id}
                name={name}
                enabled={enabled}
                onToggle={(on) => update.mutate({ schedule_id: id, enabled: on })}
                lines={[
                  `${cron} · ${vehicle_ids?.map(nameOf).join(', ') ?? 'Every car'}`,
                  next_run_at && `Next: ${format.dateTime(next_run_at)}`,
                  last_run_at && `Last: ${format.dateTime(last_run_at)}`,
                ]}
              >
                <FormButton
                  subtle
                  label="Edit"
                  title="Edit schedule"
                  submitLabel="Save"
                  fields={fields}
                  initial={{ name, cron, vehicle_ids: vehicle_ids ?? [], ...channelValues(channel_ids) }}
                  onSubmit={(values) => update.mutateAsync({ ...inputOf(values), schedule_id: id })}
                />
                <ConfirmButton
                  danger
                  question={`Delete the schedule ${name}?`}
                  onConfirm={() => remove.mutate({ schedule_id: id })}
                >
                  Delete
                </ConfirmButton>
              </ItemCard>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}
