import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Panel, useFormat } from '../../kit';
import { doorsOf, type Live, numberOf, windowsOf } from './readings';

function Facts({ rows }: { rows: Record<string, string | null> }): ReactNode {
  return (
    <Stack component="dl" gap={6} m={0}>
      {Object.entries(rows).map(([label, value]) => (
        <Group key={label} justify="space-between" wrap="nowrap">
          <Text component="dt" size="sm" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="sm" fw={600} ta="right" style={{ overflowWrap: 'anywhere' }}>
            {value ?? '–'}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}

export function CarFacts({ vehicle, live }: { vehicle: Vehicle; live: Live }): ReactNode {
  const format = useFormat();
  const tyre = (field: string): string => format.pressure(numberOf(live, field));
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }}>
      <Panel title="Now">
        <Facts
          rows={{
            Odometer: format.distance(numberOf(live, 'Odometer') ?? vehicle.odometer_m),
            Doors: doorsOf(live),
            Windows: windowsOf(live),
            'Last heard from': format.ago(vehicle.last_seen_at),
          }}
        />
      </Panel>
      <Panel title="Tyres">
        <Facts
          rows={{
            'Front left': tyre('TpmsPressureFl'),
            'Front right': tyre('TpmsPressureFr'),
            'Rear left': tyre('TpmsPressureRl'),
            'Rear right': tyre('TpmsPressureRr'),
          }}
        />
      </Panel>
      <Panel title="The car">
        <Facts rows={{ Model: vehicle.model, Software: vehicle.software_version, VIN: vehicle.vin }} />
      </Panel>
    </SimpleGrid>
  );
}
