import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { type Fields, FormButton, optionsOf, useAction, useApi, type Values } from '../../kit';
import { DAYS, minutesOf } from './command-params';
import { placeOf } from './readings';
import { throwInWords } from './remote';

const PURPOSES = optionsOf({ add_charge_schedule: 'Charge', add_precondition_schedule: 'Precondition' });

const charges = ({ command }: { command?: unknown }): boolean => command === 'add_charge_schedule';

export function AddSchedule({ vehicle, onDone }: { vehicle: Vehicle; onDone: () => void }): ReactNode {
  const send = useAction('commands.send', { success: 'Schedule added', quiet: true });
  const here = placeOf(vehicle);
  const places = [
    ...(useApi('geofences.list').data ?? []),
    ...(here ? [{ ...here, id: 0, name: 'Where the car is now' }] : []),
  ];
  const fields = [
    { name: 'command', label: 'Purpose', type: 'select', required: true, options: PURPOSES },
    {
      name: 'place',
      label: 'Place',
      type: 'select',
      required: true,
      hint: 'The car follows it only there. Name others under Places',
      options: places.map(({ id, name }) => ({ value: id, label: name })),
    },
    { name: 'start_time', label: 'From', type: 'time', hint: "By the car's clock", when: charges },
    { name: 'end_time', label: 'Until', type: 'time', when: charges },
    { name: 'ready_by', label: 'Ready by', type: 'time', required: true, when: (values) => !charges(values) },
    {
      name: 'days',
      label: 'Days',
      type: 'multi',
      hint: 'Empty means every day',
      options: DAYS.map((day) => ({ value: day, label: day })),
    },
    { name: 'one_time', label: 'Only once', type: 'switch' },
  ] as const satisfies Fields;

  async function add(values: Values<typeof fields>): Promise<void> {
    const { command, start_time, end_time, ready_by, days, one_time } = values;
    if (charges(values) && !start_time && !end_time)
      throw new Error('Say when charging starts, ends, or both');
    const place = places.find(({ id }) => id === values.place);
    const params = {
      lat: place?.latitude,
      lon: place?.longitude,
      days_of_week: days?.join() ?? 'All',
      one_time,
      start_time: start_time ? minutesOf(start_time) : undefined,
      end_time: end_time ? minutesOf(end_time) : undefined,
      precondition_time: ready_by ? minutesOf(ready_by) : undefined,
    };
    await send.mutateAsync({ vehicle_id: vehicle.id, command, params, wake: true }).catch(throwInWords);
    onDone();
  }

  return (
    <FormButton
      subtle
      label="Add a schedule"
      fields={fields}
      initial={{ command: 'add_charge_schedule' }}
      submitLabel="Send to the car"
      onSubmit={add}
    />
  );
}
