import { Button, Group, Text } from '@mantine/core';
import type { CarSchedules, Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { ConfirmButton, DataTable, Panel, toast, useAction } from '../../kit';
import { AddSchedule } from './AddSchedule';
import { clockOf } from './command-params';
import { reasonFor } from './remote';

type Schedule = NonNullable<CarSchedules['charge' | 'precondition']>[number];
type Row = { schedule: Schedule; purpose: string; time: string; removal: string };

function timeOf(words: string, minutes: number | null): string {
  return minutes === null ? '' : `${words} ${clockOf(minutes)}`;
}

function daysOf({ days, one_time }: Schedule): string {
  const named = days?.length === 7 ? 'Every day' : days?.map((day) => day.slice(0, 3)).join(', ');
  return `${named || '–'}${one_time ? ' (once)' : ''}`;
}

function rowsOf({ charge, precondition }: CarSchedules): Row[] {
  return [
    ...(charge ?? []).map((schedule) => ({
      schedule,
      purpose: 'Charge',
      time: `${timeOf('from', schedule.start_time)} ${timeOf('until', schedule.end_time)}`,
      removal: 'remove_charge_schedule',
    })),
    ...(precondition ?? []).map((schedule) => ({
      schedule,
      purpose: 'Precondition',
      time: timeOf('ready by', schedule.precondition_time),
      removal: 'remove_precondition_schedule',
    })),
  ];
}

function noteOn(schedules: CarSchedules | undefined): string {
  if (!schedules)
    return 'The car keeps its own charging and preconditioning schedules. It must be awake to list them.';
  return schedules.charge || schedules.precondition
    ? 'The car has no schedules.'
    : 'The car did not report schedules. They need software 2024.26 or later.';
}

export function Schedules({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const vehicle_id = vehicle.id;
  // Each reading is billed and keeps the car awake, so none is made unasked.
  const read = useAction('commands.schedules');
  const send = useAction('commands.send', { success: 'Schedule removed', quiet: true });
  const refresh = (): void => read.mutate({ vehicle_id });
  const remove = ({ schedule: { id }, removal }: Row): void =>
    send.mutate(
      { vehicle_id, command: removal, params: { id }, wake: true },
      { onSuccess: refresh, onError: (error) => toast(reasonFor(error), 'error') },
    );
  const rows = read.data ? rowsOf(read.data) : [];
  const ask = (
    <Button size="xs" variant="default" loading={read.isPending} onClick={refresh}>
      Ask the car
    </Button>
  );
  return (
    <Panel title="Schedules in the car" actions={ask}>
      {rows.length === 0 ? (
        <Text size="sm">{read.isPending ? 'Asking the car…' : noteOn(read.data)}</Text>
      ) : (
        <DataTable
          label="Schedules"
          rows={rows}
          columns={[
            { title: 'Schedule', cell: (row) => `${row.purpose} ${row.time}` },
            { title: 'Days', cell: (row) => daysOf(row.schedule) },
            { title: 'Name', wide: true, cell: (row) => row.schedule.name ?? '–' },
            { title: 'Status', cell: (row) => (row.schedule.enabled ? 'On' : 'Off') },
            { title: 'Number', wide: true, cell: (row) => row.schedule.id ?? '–' },
            {
              title: 'Action',
              right: true,
              cell: (row) =>
                row.schedule.id !== null && (
                  <ConfirmButton
                    danger
                    loading={send.isPending}
                    question="Remove this schedule from the car?"
                    onConfirm={() => remove(row)}
                  >
                    Remove
                  </ConfirmButton>
                ),
            },
          ]}
        />
      )}
      <Group>
        <AddSchedule vehicle={vehicle} onDone={refresh} />
      </Group>
    </Panel>
  );
}
