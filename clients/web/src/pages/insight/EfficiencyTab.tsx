import { SimpleGrid, Stack } from '@mantine/core';
import type { SpeedBand, TemperatureBand } from '@voltrail/client';
import { Bars } from '../../charts';
import { DataTable, Empty, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import type { ScopeProps } from './VehiclePage';

type NamedBand = (SpeedBand | TemperatureBand) & { name: string };

export function EfficiencyTab({ scope }: ScopeProps) {
  const format = useFormat();
  const totals = useApi('battery.energy', scope);
  const bands = useApi('battery.efficiency', scope);
  const span = (quantity: 'temperature' | 'speed', from: number, to: number): string => {
    const { fromSi, label } = format.unit(quantity);
    return `${format.number(fromSi(from), 0)} to ${format.number(fromSi(to), 0)} ${label}`;
  };
  return (
    <Stack>
      <Loaded query={totals}>
        {(energy) => (
          <Stats
            items={[
              { label: 'Consumption', value: format.efficiency(energy.efficiency_wh_per_m) },
              {
                label: 'Energy used',
                value: format.energy(energy.total_energy_used_wh),
                hint: 'Net of regeneration',
              },
              { label: 'Regenerated', value: format.energy(energy.total_energy_regen_wh) },
              { label: 'Distance', value: format.distance(energy.total_distance_m) },
            ]}
          />
        )}
      </Loaded>
      <Loaded query={bands}>
        {({ by_temperature, by_speed }) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Bands
              by="Temperature"
              bands={by_temperature.map((band) => ({
                ...band,
                name: span('temperature', band.from_c, band.to_c),
              }))}
            />
            <Bands
              by="Speed"
              bands={by_speed.map((band) => ({ ...band, name: span('speed', band.from_mps, band.to_mps) }))}
            />
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}

function Bands({ by, bands }: { by: string; bands: NamedBand[] }) {
  const format = useFormat();
  const title = `Consumption by ${by.toLowerCase()}`;
  return (
    <Panel title={title}>
      {bands.length === 0 ? (
        <Empty>No drives to compare in this period.</Empty>
      ) : (
        <Stack>
          <Bars
            label={title}
            items={bands.map((band) => ({
              label: band.name,
              value: band.efficiency_wh_per_m,
              text: format.efficiency(band.efficiency_wh_per_m),
            }))}
          />
          <DataTable
            label={`Range by ${by.toLowerCase()}`}
            rows={bands}
            columns={[
              { title: by, cell: (band) => band.name },
              { title: 'Drives', right: true, cell: (band) => band.drive_count },
              {
                title: 'Distance',
                right: true,
                wide: true,
                cell: (band) => format.distance(band.distance_m),
              },
              {
                title: 'Range when full',
                right: true,
                cell: (band) => format.distance(band.projected_range_m),
              },
            ]}
          />
        </Stack>
      )}
    </Panel>
  );
}
