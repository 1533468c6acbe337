import { Group, NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useMemo } from 'react';
import { useFormat } from './format';
import { useParam } from './params';
import { useApi } from './queries';
import { instantAt, wallClock } from './zones';

type Filters = { vehicleId: number | undefined; period: { from?: string; to?: string }; bar: ReactNode };

const DAY_MS = 86_400_000;
const SPANS = [7, 30, 90, 365];
const PERIODS = [
  { value: 'all', label: 'All time' },
  ...SPANS.map((days) => ({ value: String(days), label: `Last ${days} days` })),
  { value: 'custom', label: 'Choose dates' },
];

/** When the day `shift` days after `day` begins in the zone. */
function midnight(day: string, shift: number, timeZone: string): string | undefined {
  const wall = Date.parse(`${day}T00:00:00Z`) + shift * DAY_MS;
  const start = instantAt(wall, timeZone);
  return Number.isNaN(start) ? undefined : new Date(start).toISOString();
}

export function useVehicles() {
  const { data } = useApi('vehicles.list');
  return useMemo(() => {
    const vehicles = data ?? [];
    const options = vehicles.map(({ id, display_name, vin }) => ({ value: id, label: display_name || vin }));
    const nameOf = (id: number | null | undefined) =>
      id == null ? '–' : (options.find(({ value }) => value === id)?.label ?? `Vehicle ${id}`);
    return { vehicles, options, nameOf };
  }, [data]);
}

export function useFilters({ needsVehicle = false }: { needsVehicle?: boolean } = {}): Filters {
  const { options } = useVehicles();
  const { timezone } = useFormat();
  const [vehicle, setVehicle] = useParam('vehicle');
  const [span, setSpan] = useParam('period', 'all');
  const [first, setFirst] = useParam('from');
  const [last, setLast] = useParam('to');
  const vehicleId = /^\d+$/.test(vehicle) ? Number(vehicle) : needsVehicle ? options[0]?.value : undefined;
  const period = useMemo(() => {
    if (span === 'custom') return { from: midnight(first, 0, timezone), to: midnight(last, 1, timezone) };
    if (!SPANS.includes(Number(span))) return {};
    return { from: midnight(wallClock(Date.now(), timezone).slice(0, 10), 1 - Number(span), timezone) };
  }, [span, first, last, timezone]);
  const cars = options.map(({ value, label }) => ({ value: String(value), label }));
  const bar = (
    <Group gap="xs">
      <NativeSelect
        aria-label="Vehicle"
        maw={220}
        data={needsVehicle ? cars : [{ value: '', label: 'All vehicles' }, ...cars]}
        value={String(vehicleId ?? '')}
        onChange={(event) => setVehicle(event.target.value)}
      />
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
