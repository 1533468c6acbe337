import { Group, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  changedCron,
  cronOf,
  describeCron,
  describeMissing,
  type Fields,
  FormButton,
  IfMayChange,
  Loaded,
  SCHEDULE_FIELDS,
  scheduleValues,
  useAction,
  useApi,
  useFormat,
  useVehicleNames,
} from '../../kit';
import {
  changedChannels,
  channelFields,
  channelIds,
  channelValues,
  describeChannels,
  namedOptions,
} from './form-values';
import { ItemCard } from './ItemCard';

const NAMED_CARS = 3;

export function Schedules(): ReactNode {
  const format = useFormat();
  const schedules = useApi('schedules.list');
  const nameOf = useVehicleNames(
    schedules.data?.flatMap((row) => row.vehicle_ids?.slice(0, NAMED_CARS) ?? []) ?? [],
  );
  const channels = namedOptions(useApi('channels.list').data);
  const create = useAction('schedules.create', { success: 'Schedule created' });
  const update = useAction('schedules.update', { success: 'Schedule saved' });
  const remove = useAction('schedules.delete', { success: 'Schedule deleted' });
  const fields = [
    { name: 'name', label: 'Name', type: 'text', required: true },
    ...SCHEDULE_FIELDS,
    { name: 'vehicle_ids', label: 'Vehicles', type: 'vehicles', hint: 'Every car if empty' },
    ...channelFields(channels),
  ] as const satisfies Fields;
  const describeCars = (ids: number[] | null): string => {
    if (ids === null) return 'Every car';
    return ids.length > NAMED_CARS ? format.count(ids.length, 'car') : ids.map(nameOf).join(', ') || 'No car';
  };
  return (
    <Stack>
      <IfMayChange>
        <Group justify="flex-end">
          <FormButton
            label="New schedule"
            submitLabel="Create"
            fields={fields}
            initial={{ ...scheduleValues('0 8 * * 1'), ...channelValues() }}
            onSubmit={(values) =>
              create.mutateAsync({
                name: values.name,
                cron: cronOf(values),
                vehicle_ids: values.vehicle_ids,
                channel_ids: channelIds(values),
              })
            }
          />
        </Group>
      </IfMayChange>
      <Loaded
        query={schedules}
        empty="No schedules yet. A schedule sends a digest of your drives and charges."
      >
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map(
              ({ id, name, cron, enabled, missing, vehicle_ids, channel_ids, next_run_at, last_run_at }) => (
                <ItemCard
                  key={id}
                  name={name}
                  enabled={enabled}
                  onToggle={(on) => update.mutate({ schedule_id: id, enabled: on })}
                  summary={describeCron(cron)}
                  warning={describeMissing(missing)}
                  lines={[
                    `${describeCars(vehicle_ids)} · ${describeChannels(channel_ids, channels)}`,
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
                    initial={{ name, vehicle_ids, ...scheduleValues(cron), ...channelValues(channel_ids) }}
                    onSubmit={(values, changes) =>
                      update.mutateAsync({
                        schedule_id: id,
                        name: changes.name,
                        vehicle_ids: changes.vehicle_ids,
                        cron: changedCron(values, changes),
                        channel_ids: changedChannels(values, changes),
                      })
                    }
                  />
                  <ConfirmButton
                    danger
                    question={`Delete the schedule ${name}?`}
                    onConfirm={() => remove.mutate({ schedule_id: id })}
                  >
                    Delete
                  </ConfirmButton>
                </ItemCard>
              ),
            )}
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}
