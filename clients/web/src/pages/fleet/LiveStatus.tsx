import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Panel, Stats, useFormat, useLive } from '../../kit';
import { MapView } from '../../map';
import { BatteryBar } from './BatteryBar';
import { carName } from './cars';
import { doorsOf, flagOf, numberOf, placeOf, windowsOf, wordsOf } from './readings';

function Facts({ rows }: { rows: Record<string, string | null> }): ReactNode {
  return (
    <Stack component="dl" gap={6} m={0}>
      {Object.entries(rows).map(([label, value]) => (
        <Group key={label} justify="space-between" wrap="nowrap">
          <Text component="dt" size="sm" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="sm" fw={600} ta="right">
            {value ?? '–'}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}

const TYRES = {
  TpmsPressureFl: 'Front left',
  TpmsPressureFr: 'Front right',
  TpmsPressureRl: 'Rear left',
  TpmsPressureRr: 'Rear right',
};

export function LiveStatus({ vehicle }: { vehicle: Vehicle }): ReactNode {
  const live = useLive(vehicle.id);
  const format = useFormat();
  const read = (field: string) => numberOf(live, field);
  const level = read('BatteryLevel') ?? vehicle.battery_level;
  const range = read('RatedRange') ?? vehicle.range_m;
  const place = placeOf(live.Location?.value) ?? placeOf(vehicle);
  // The last speed and power outlive the drive or charge they belong to.
  const driving = vehicle.state === 'driving';
  const charging = vehicle.state === 'charging';
  const power = read('ACChargingPower') || (read('DCChargingPower') ?? read('ACChargingPower'));
  return (
    <Stack>
      <Stats
        items={[
          { label: 'Battery', value: format.percent(level), hint: `${format.distance(range)} range` },
          {
            label: 'Speed',
            value: format.speed(driving ? read('VehicleSpeed') : null),
            hint: `Gear ${wordsOf(live, 'Gear') ?? 'unknown'}`,
          },
          {
            label: 'Cabin',
            value: format.temperature(read('InsideTemp')),
            hint: `${format.temperature(read('OutsideTemp'))} outside`,
          },
          { label: 'Odometer', value: format.distance(read('Odometer') ?? vehicle.odometer_m) },
        ]}
      />
      {place && (
        <MapView
          label="Where the car is"
          height={320}
          markers={[{ id: vehicle.id, ...place, label: carName(vehicle) }]}
        />
      )}
      <SimpleGrid cols={{ base: 1, sm: 2, xl: 4 }}>
        <Panel title="Charging">
          <Stack gap="sm">
            <BatteryBar level={level} range={range} charging={charging} />
            <Facts
              rows={{
                Status: wordsOf(live, 'DetailedChargeState'),
                Limit: format.percent(read('ChargeLimitSoc')),
                ...(charging && {
                  Power: format.power(power),
                  'Time left': format.duration(read('TimeToFullCharge')),
                }),
              }}
            />
          </Stack>
        </Panel>
        <Panel title="Climate">
          <Facts
            rows={{
              Climate: wordsOf(live, 'HvacPower'),
              'Set to': format.temperature(read('HvacLeftTemperatureRequest')),
              Inside: format.temperature(read('InsideTemp')),
              Outside: format.temperature(read('OutsideTemp')),
            }}
          />
        </Panel>
        <Panel title="Security">
          <Facts
            rows={{
              Locks: flagOf(live, 'Locked', 'Locked', 'Unlocked'),
              Doors: doorsOf(live),
              Windows: windowsOf(live),
              'Sentry Mode': wordsOf(live, 'SentryMode'),
            }}
          />
        </Panel>
        <Panel title="Tyres">
          <SimpleGrid cols={2}>
            {Object.entries(TYRES).map(([field, label]) => (
              <div key={field}>
                <Text size="sm" c="dimmed">
                  {label}
                </Text>
                <Text size="lg" fw={600}>
                  {format.pressure(read(field))}
                </Text>
              </div>
            ))}
          </SimpleGrid>
        </Panel>
      </SimpleGrid>
    </Stack>
  );
}
