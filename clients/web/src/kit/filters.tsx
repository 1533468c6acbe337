import { Group, NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useMemo } from 'react';
import { useFormat } from './format';
import { useParam } from './params';
import { VehiclePicker } from './VehiclePicker';
import { useFleet } from './vehicles';
import { instantAt, wallClock } from './zones';

type Filters = { vehicleId: number | undefined; period: { from?: string; to?: string }; bar: ReactNode };

const DAY_MS = 86_400_000;
const SPANS = [7, 30, 90, 365];
const PERIODS = [
  { value: 'all', label: 'All time' },
  { value: 'this-month', label: 'This month' },
  { value: 'last-month', label: 'Last month' },
  ...SPANS.map((days) => ({ value: String(days), label: `Last ${days} days` })),
  { value: 'custom', label: 'Choose dates' },
];

/** When the day `shift` days after `day` begins in the zone. */
function midnight(day: string, shift: number, timeZone: string): string | undefined {
  const wall = Date.parse(`${day}T00:00:00Z`) + shift * DAY_MS;
  const start = instantAt(wall, timeZone);
  return Number.isNaN(start) ? undefined : new Date(start).toISOString();
}

function firstOfMonth(day: string, shift: number): string {
  const date = new Date(`${day}T00:00:00Z`);
  date.setUTCMonth(date.getUTCMonth() + shift, 1);
  return date.toISOString().slice(0, 10);
}

export function useFilters({ needsVehicle = false }: { needsVehicle?: boolean } = {}): Filters {
  const { only, first: firstCar } = useFleet();
  const { timezone } = useFormat();
  const [vehicle, setVehicle] = useParam('vehicle');
  const [span, setSpan] = useParam('period', 'all');
  const [first, setFirst] = useParam('from');
  const [last, setLast] = useParam('to');
  const vehicleId = /^\d+$/.test(vehicle) ? Number(vehicle) : needsVehicle ? firstCar?.id : undefined;
  const period = useMemo(() => {
    if (span === 'custom') return { from: midnight(first, 0, timezone), to: midnight(last, 1, timezone) };
    const today = wallClock(Date.now(), timezone).slice(0, 10);
    const month = (shift: number) => midnight(firstOfMonth(today, shift), 0, timezone);
    if (span === 'this-month') return { from: month(0), to: month(1) };
    if (span === 'last-month') return { from: month(-1), to: month(0) };
    if (!SPANS.includes(Number(span))) return {};
    return { from: midnight(today, 1 - Number(span), timezone) };
  }, [span, first, last, timezone]);
  const bar = (
    <Group gap="xs">
      {!only && (
        <VehiclePicker
          maw={220}
          none={needsVehicle ? undefined : 'All vehicles'}
          value={vehicleId}
          onChange={(id) => setVehicle(id === undefined ? null : String(id))}
        />
      )}
      <NativeSelect
        aria-label="Period"
        data={PERIODS}
        value={span}
        onChange={(event) => setSpan(event.target.value)}
      />
      {span === 'custom' && (
        <>
          <TextInput
            type="date"
            aria-label="First day"
            defaultValue={first}
            onChange={(event) => setFirst(event.target.value)}
          />
          <TextInput
            type="date"
            aria-label="Last day"
            defaultValue={last}
            onChange={(event) => setLast(event.target.value)}
          />
        </>
      )}
    </Group>
  );
  return { vehicleId, period, bar };
}
