import { Anchor, Text } from '@mantine/core';
import type { RepairRecord } from '@voltrail/client';
import { Link } from 'wouter';
import { type Format, useFormat, VehicleName, wallClock } from '../../kit';
import { levelChange } from '../history/figures';

type Span = Pick<RepairRecord, 'kind' | 'id' | 'vehicle_id' | 'started_at'>;

export const LISTS = { drive: '/drives', charge: '/charges', gap: '/drives' };
const NAMES = { drive: 'Drive', charge: 'Charge', gap: 'Gap' };

/** Gaps have no page, and edits no record id, so these lead to the list of their day. */
function pathOf({ kind, id, vehicle_id, started_at }: Span, timeZone: string): string {
  if (id !== null && kind !== 'gap') return `${LISTS[kind]}/${id}`;
  const day = wallClock(Date.parse(started_at), timeZone).slice(0, 10);
  const tab = kind === 'gap' ? '&tab=gaps' : '';
  return `${LISTS[kind]}?vehicle=${vehicle_id}&period=custom&from=${day}&to=${day}${tab}`;
}

export function RecordLink({ record }: { record: Span }) {
  const format = useFormat();
  return (
    <>
      <Anchor component={Link} href={pathOf(record, format.timezone)} inherit fw={500}>
        {NAMES[record.kind]}, {format.dateTime(record.started_at)}
      </Anchor>
      <Text size="xs" c="dimmed">
        <VehicleName id={record.vehicle_id} />
      </Text>
    </>
  );
}

export function figuresOf(record: RepairRecord, format: Format): string {
  return [
    format.duration(record.duration_s),
    record.distance_m !== null && format.distance(record.distance_m),
    record.energy_wh !== null && format.energy(record.energy_wh),
    (record.start_battery_level ?? record.end_battery_level) !== null && levelChange(record),
  ]
    .filter(Boolean)
    .join(' · ');
}
