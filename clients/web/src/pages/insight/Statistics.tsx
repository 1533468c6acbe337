import { ActionIcon, Group, SegmentedControl, SimpleGrid, Text } from '@mantine/core';
import type { Statistics as Figures } from '@voltrail/client';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import {
  Empty,
  Loaded,
  Page,
  sentence,
  useApi,
  useFilters,
  useFleet,
  useFormat,
  useParam,
  VehiclePicker,
  wallClock,
} from '../../kit';
import { MonthSummary } from '../helix/Summary';
import { Chargers, Petrol } from './Charging';
import { Conditions, TimeSpent } from './Habits';
import { Headlines, Trends } from './Headlines';
import { Records, TopPlaces } from './Highlights';
import { Ledger } from './Ledger';
import { firstDay, isDay, LENGTHS, periodName } from './periods';

export default function Statistics() {
  const { timezone } = useFormat();
  const { count, only } = useFleet();
  const { vehicleId } = useFilters();
  const [, setVehicle] = useParam('vehicle');
  const [length, setLength] = useParam('by', 'month');
  const [day, setDay] = useParam('date');
  const by = LENGTHS.find((one) => one === length) ?? 'month';
  const today = wallClock(Date.now(), timezone).slice(0, 10);
  const date = firstDay(isDay(day) ? day : today, by);
  const query = useApi('statistics.get', { vehicle_id: vehicleId, by, date });
  const step = (shift: number, label: string, Icon: typeof ChevronLeft) => (
    <ActionIcon
      aria-label={`${label} ${by}`}
      variant="subtle"
      size={44}
      bg="transparent"
      disabled={shift > 0 && firstDay(date, by, shift) > today}
      onClick={() => setDay(firstDay(date, by, shift))}
    >
      <Icon aria-hidden />
    </ActionIcon>
  );
  const picker = Boolean(count) && !only && (
    <VehiclePicker
      maw={180}
      none="All vehicles"
      value={vehicleId}
      onChange={(id) => setVehicle(id ? String(id) : null)}
    />
  );
  return (
    <Page title="Statistics" actions={picker}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing={4} maw={720} style={{ alignItems: 'center' }}>
        <SegmentedControl
          aria-label="Length of the period"
          data={LENGTHS.map((value) => ({ value, label: sentence(value) }))}
          value={by}
          onChange={setLength}
        />
        <Group justify="space-between" wrap="nowrap">
          {step(-1, 'Previous', ChevronLeft)}
          <Text fw={600} aria-live="polite">
            {periodName(date, by)}
          </Text>
          {step(1, 'Next', ChevronRight)}
        </Group>
      </SimpleGrid>
      <Loaded query={query}>
        {(stats) =>
          count === 0 ? (
            <Empty>Connect a car to see its statistics.</Empty>
          ) : (
            <Panels stats={stats} vehicleId={vehicleId ?? only?.id} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Panels({ stats, vehicleId }: { stats: Figures; vehicleId: number | undefined }) {
  const period = { from: stats.from, to: stats.to };
  const car = vehicleId === undefined ? undefined : { vehicle_id: vehicleId, ...period };
  const isIdle = stats.drive_count + stats.charge_count + stats.unseen_distance_m === 0;
  return (
    <>
      {isIdle ? <Empty>No drives or charges in this {stats.by}.</Empty> : <Headlines stats={stats} />}
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {stats.drive_count > 0 && <Trends stats={stats} />}
        <Ledger stats={stats} scope={car} />
        <Records records={stats.records} named={!car} />
        {stats.charge_count > 0 && <Chargers stats={stats} />}
        {stats.drive_count > 0 && <Petrol scope={{ vehicle_id: vehicleId, ...period }} stats={stats} />}
        <TopPlaces stats={stats} />
        {car && stats.drive_count > 0 && <Conditions scope={car} />}
        {car && <TimeSpent scope={car} />}
      </SimpleGrid>
      {car && <MonthSummary vehicleId={car.vehicle_id} />}
    </>
  );
}
