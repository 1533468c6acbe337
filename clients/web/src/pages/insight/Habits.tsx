import { SegmentedControl } from '@mantine/core';
import { useState } from 'react';
import { Bars } from '../../charts';
import { Loaded, Panel, useApi, useFormat } from '../../kit';
import { knownBars } from './knownBars';
import { Note } from './Note';
import type { ScopeProps } from './VehiclePage';

export function Conditions({ scope }: ScopeProps) {
  const format = useFormat();
  const [by, setBy] = useState('Temperature');
  const query = useApi('battery.efficiency', scope);
  const efficiency = format.unit('efficiency');
  const span = (quantity: 'temperature' | 'speed', from: number, to: number): string => {
    const { fromSi, label } = format.unit(quantity);
    return `${format.number(fromSi(from))} to ${format.number(fromSi(to))} ${label}`;
  };
  return (
    <Panel
      title="Consumption by"
      actions={
        <SegmentedControl
          aria-label="Consumption by"
          data={['Temperature', 'Speed']}
          value={by}
          onChange={setBy}
        />
      }
    >
      <Loaded query={query}>
        {({ by_temperature, by_speed }) => {
          const bands =
            by === 'Speed'
              ? by_speed.map((band) => ({ ...band, label: span('speed', band.from_mps, band.to_mps) }))
              : by_temperature.map((band) => ({
                  ...band,
                  label: span('temperature', band.from_c, band.to_c),
                }));
          return (
            <Bars
              label={`Consumption by ${by.toLowerCase()}`}
              items={bands.map(
                ({ label, drive_count, projected_range_m: range, efficiency_wh_per_m: used }) => ({
                  label,
                  note:
                    format.count(drive_count, 'drive') +
                    (range ? ` · ${format.distance(range)} when full` : ''),
                  // In the user's unit, so that the longer bar has the larger number in mi/kWh too.
                  value: used && used > 0 ? efficiency.fromSi(used) : null,
                  text: format.efficiency(used),
                }),
              )}
            />
          );
        }}
      </Loaded>
      <Note>By each drive's average. Drives under {format.distance(1000)} are left out.</Note>
    </Panel>
  );
}

export function TimeSpent({ scope }: ScopeProps) {
  const format = useFormat();
  const time = useApi('states.summary', scope).data;
  if (!time) return null;
  const seconds = {
    Driving: time.driving_s,
    Charging: time.charging_s,
    'Parked, awake': time.idle_s,
    Asleep: time.sleeping_s,
    Offline: time.offline_s,
  };
  const items = knownBars(seconds, format.duration).filter(({ value }) => value > 0);
  return (
    items.length > 0 && (
      <Panel title="Time spent">
        <Bars label="Time in each state" items={items} />
      </Panel>
    )
  );
}
