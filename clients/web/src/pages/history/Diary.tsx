import { ActionIcon, Group, SegmentedControl, TextInput } from '@mantine/core';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import {
  Empty,
  Loaded,
  useApi,
  useFilters,
  useFirstVehicles,
  useFleet,
  useFormat,
  useParam,
  VehiclePicker,
} from '../../kit';
import { DiaryDays } from './DiaryDays';
import { addDays, dayOf, isDay, mondayOf } from './days';
import { HistoryPage } from './HistoryPage';

type Scope = { vehicle_id: number | undefined; from?: string; to?: string };

export default function Diary() {
  const { vehicleId, period } = useFilters();
  const { timezone } = useFormat();
  const { first } = useFleet();
  const cars = useFirstVehicles();
  const [day] = useParam('day');
  const newest = useNewest({ vehicle_id: vehicleId, ...period });
  const car = vehicleId ?? newest.record?.vehicle_id ?? first?.id;
  const fallback =
    newest.record?.started_at ?? Math.min(Date.now(), period.to ? Date.parse(period.to) - 1 : Infinity);
  const settled = newest.settled || (vehicleId !== undefined && isDay(day));
  if (settled && car !== undefined)
    return <Browser car={car} day={isDay(day) ? day : dayOf(fallback, timezone)} />;
  return (
    <HistoryPage title="Diary">
      <Loaded query={settled ? cars : newest.pending}>
        {() => <Empty>Connect a car, and its days appear here.</Empty>}
      </Loaded>
    </HistoryPage>
  );
}

/** The newest drive or charge when the page opened. It is held, so that another car's drive does not turn the page. */
function useNewest(scope: Scope) {
  const drives = useApi('drives.list', { ...scope, limit: 1 });
  const charges = useApi('charging.list', { ...scope, limit: 1 });
  const key = JSON.stringify(scope);
  const [held, hold] = useState<{
    key: string;
    record: { vehicle_id: number; started_at: string } | undefined;
  }>();
  const settled = held?.key === key;
  if (drives.data && charges.data) {
    const [record] = [...drives.data, ...charges.data].sort(
      (a, b) => Date.parse(b.started_at) - Date.parse(a.started_at),
    );
    if (!settled || (record && !held.record)) hold({ key, record });
  }
  return {
    settled,
    record: settled ? held.record : undefined,
    pending: { ...(drives.data ? charges : drives), data: undefined },
  };
}

function Browser({ car, day }: { car: number; day: string }) {
  const { timezone } = useFormat();
  const { only } = useFleet();
  const [, setVehicle] = useParam('vehicle');
  const [chosenDay, setDay] = useParam('day');
  const [span, setSpan] = useParam('span', 'day');
  const length = span === 'week' ? 7 : 1;
  const noun = length === 7 ? 'week' : 'day';
  const first = length === 7 ? mondayOf(day) : day;
  const last = addDays(first, length - 1);
  const [draft, setDraft] = useState<string>();
  function turnTo(next: string): void {
    if (!only) setVehicle(String(car));
    setDay(next);
  }
  return (
    <HistoryPage
      title="Diary"
      days={chosenDay || length === 7 ? { from: first, to: last } : undefined}
      actions={
        !only && (
          <VehiclePicker
            maw={220}
            value={car}
            onChange={(id) => setVehicle(id === undefined ? null : String(id))}
          />
        )
      }
    >
      <Group gap="xs" justify="space-between">
        <Group gap={4} wrap="nowrap">
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label={`Previous ${noun}`}
            onClick={() => turnTo(addDays(day, -length))}
          >
            <ChevronLeft size={18} aria-hidden />
          </ActionIcon>
          <TextInput
            type="date"
            aria-label="Date"
            w={144}
            value={draft ?? day}
            onBlur={() => setDraft(undefined)}
            onChange={({ currentTarget: { value } }) => {
              setDraft(isDay(value) ? undefined : value);
              if (isDay(value)) turnTo(value);
            }}
          />
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label={`Next ${noun}`}
            disabled={last >= dayOf(Date.now(), timezone)}
            onClick={() => turnTo(addDays(day, length))}
          >
            <ChevronRight size={18} aria-hidden />
          </ActionIcon>
        </Group>
        <SegmentedControl
          aria-label="Show"
          size="xs"
          value={noun}
          onChange={setSpan}
          data={[
            { value: 'day', label: 'Day' },
            { value: 'week', label: 'Week' },
          ]}
        />
      </Group>
      <DiaryDays key={`${car} ${first} ${last}`} car={car} first={first} last={last} />
    </HistoryPage>
  );
}
