import { Button, Card, Code, Group, NativeSelect, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { Vehicle } from '@voltrail/client';
import { Search } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Link } from 'wouter';
import { Empty, Loaded, Page, Pager, Panel, StateBadge, Stats, useApi, useFormat, useParam } from '../../kit';
import { MapView } from '../../map';
import { BatteryBar } from './BatteryBar';
import { carName, isLow, LOW_BATTERY_PERCENT, matches } from './cars';

const PAGE_SIZE = 24;
const VIEWS = [
  { value: 'all', label: 'All cars' },
  { value: 'driving', label: 'Driving' },
  { value: 'charging', label: 'Charging' },
  { value: 'parked', label: 'Parked' },
  { value: 'online', label: 'Online' },
  { value: 'asleep', label: 'Asleep' },
  { value: 'offline', label: 'Offline' },
  { value: 'low', label: 'Low battery' },
];

function inView(vehicle: Vehicle, view: string): boolean {
  return view === 'all' || (view === 'low' ? isLow(vehicle) : vehicle.state === view);
}

function Welcome(): ReactNode {
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <Panel title="Connect your car">
        <Stack align="flex-start">
          <Text>
            There are no cars here yet. Set-up leads from a Tesla application to live data, and checks each
            step.
          </Text>
          <Button component={Link} href="/setup">
            Start set-up
          </Button>
        </Stack>
      </Panel>
      <Panel title="Or look around first">
        <Text mb="md">The demo runs simulated cars and needs no Tesla account.</Text>
        <Code block>npm start -- demo</Code>
      </Panel>
    </SimpleGrid>
  );
}

function Totals({ vehicles }: { vehicles: Vehicle[] }): ReactNode {
  const format = useFormat();
  const count = (view: string) => format.number(vehicles.filter((car) => inView(car, view)).length, 0);
  const levels = vehicles.flatMap((car) => car.battery_level ?? []);
  const average = levels.length > 0 ? levels.reduce((sum, level) => sum + level) / levels.length : null;
  return (
    <Stats
      items={[
        {
          label: 'Cars',
          value: count('all'),
          hint: `${count('asleep')} asleep, ${count('offline')} offline`,
        },
        { label: 'Driving', value: count('driving') },
        { label: 'Charging', value: count('charging') },
        {
          label: 'Average battery',
          value: format.percent(average),
          hint: `${count('low')} below ${LOW_BATTERY_PERCENT}%`,
        },
      ]}
    />
  );
}

function CarCard({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const format = useFormat();
  return (
    <Card component={Link} href={`/vehicles/${vehicle.id}`} withBorder>
      <Group justify="space-between" wrap="nowrap">
        <Text fw={600} truncate flex={1}>
          {carName(vehicle)}
        </Text>
        <StateBadge state={vehicle.state} />
      </Group>
      <Text size="sm" c="dimmed" mb="sm" truncate>
        {[vehicle.model, vehicle.vin].filter(Boolean).join(' · ')}
      </Text>
      <BatteryBar
        level={vehicle.battery_level}
        range={vehicle.range_m}
        charging={vehicle.state === 'charging'}
      />
      <Group justify="space-between" mt="sm" c="dimmed">
        <Text size="xs">Odometer {format.distance(vehicle.odometer_m)}</Text>
        <Text size="xs">
          {vehicle.last_seen_at ? `Seen ${format.ago(vehicle.last_seen_at)}` : 'No signal yet'}
        </Text>
      </Group>
    </Card>
  );
}

function Fleet({ vehicles }: { vehicles: Vehicle[] }): ReactNode {
  const [search, setSearch] = useParam('q', '');
  const [view, setView] = useParam('show', 'all');
  const [wantedPage, setPage] = useState(0);
  const found = useMemo(
    () => vehicles.filter((car) => inView(car, view) && matches(car, search)),
    [vehicles, view, search],
  );
  const markers = useMemo(
    () =>
      found.flatMap((car) => {
        const { id, latitude, longitude } = car;
        if (latitude === null || longitude === null) return [];
        return { id, latitude, longitude, label: carName(car), href: `/vehicles/${id}` };
      }),
    [found],
  );
  // Cars leave a view as their state changes, which can empty the last page.
  const lastPage = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
  const page = Math.min(wantedPage, lastPage);
  return (
    <Stack>
      <Totals vehicles={vehicles} />
      {markers.length > 0 && <MapView label="Where the cars are" height={340} markers={markers} />}
      <Group align="flex-end">
        <TextInput
          type="search"
          label="Search cars"
          placeholder="Name, VIN or model"
          leftSection={<Search size={16} />}
          flex="1 1 180px"
          value={search}
          onChange={(event) => {
            setSearch(event.currentTarget.value);
            setPage(0);
          }}
        />
        <NativeSelect
          label="Show"
          data={VIEWS}
          value={view}
          onChange={(event) => {
            setView(event.currentTarget.value);
            setPage(0);
          }}
        />
        <Text role="status" size="sm" c="dimmed" pb={8}>
          {found.length} of {vehicles.length}
        </Text>
      </Group>
      {found.length === 0 && <Empty>No car matches.</Empty>}
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((car) => (
          <CarCard key={car.id} vehicle={car} />
        ))}
      </SimpleGrid>
      {lastPage > 0 && <Pager page={page} onPage={setPage} hasMore={page < lastPage} />}
    </Stack>
  );
}

export default function Overview(): ReactNode {
  const vehicles = useApi('vehicles.list', {}, { refetchMs: 15_000 });
  return (
    <Page title="Overview">
      <Loaded query={vehicles}>
        {(cars) => (cars.length === 0 ? <Welcome /> : <Fleet vehicles={cars} />)}
      </Loaded>
    </Page>
  );
}
