import './home.css';
import { Card, Group, SimpleGrid, Text } from '@mantine/core';
import type { Vehicle, VehicleAttention } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { carName, Page, StateBadge, useApi, useFirstVehicles, useFormat } from '../../../kit';
import { MapView } from '../../../map';
import { BatteryBar } from '../BatteryBar';
import { FleetCommand } from '../FleetCommand';
import { whyOf } from './reasons';

const REFRESH_MS = 15_000;

function CarCard({ car, attention }: { car: Vehicle; attention: VehicleAttention | undefined }): ReactNode {
  const format = useFormat();
  const seen = car.last_seen_at ? `seen ${format.ago(car.last_seen_at)}` : 'no signal yet';
  return (
    <Card component={Link} href={`/vehicles/${car.id}`} withBorder>
      <Group justify="space-between" wrap="nowrap">
        <Text fz="lg" fw={600} truncate flex={1}>
          {carName(car)}
        </Text>
        <StateBadge state={car.state} />
      </Group>
      <Text size="sm" c="dimmed" mb="xs" truncate>
        {[car.model, car.labels.plate, seen].filter(Boolean).join(' · ')}
      </Text>
      <BatteryBar level={car.battery_level} range={car.range_m} charging={car.state === 'charging'} />
      {attention && (
        <Text size="sm" fw={500} mt="sm" className="car-warning">
          {whyOf(attention, format)}
        </Text>
      )}
    </Card>
  );
}

export function Household({ cars }: { cars: Vehicle[] }): ReactNode {
  useFirstVehicles({ refetchMs: REFRESH_MS });
  const attention = useApi('vehicles.attention', {}, { refetchMs: REFRESH_MS }).data;
  const driven = cars.filter(({ level }) => level !== 'viewer').map(({ id }) => id);
  const markers = cars.flatMap((car) => {
    const { id, latitude, longitude } = car;
    if (latitude === null || longitude === null) return [];
    return { id, latitude, longitude, kind: 'car' as const, label: carName(car), href: `/vehicles/${id}` };
  });
  return (
    <Page
      title="Your cars"
      actions={
        driven.length > 1 && <FleetCommand name={`${driven.length} cars`} target={{ vehicle_ids: driven }} />
      }
    >
      <SimpleGrid cols={{ base: 1, sm: 2, lg: cars.length % 3 === 0 || cars.length === 5 ? 3 : 2 }}>
        {cars.map((car) => (
          <CarCard key={car.id} car={car} attention={attention?.find((one) => one.vehicle_id === car.id)} />
        ))}
      </SimpleGrid>
      {markers.length > 0 && <MapView label="Where the cars are" height={400} markers={markers} cluster />}
    </Page>
  );
}
