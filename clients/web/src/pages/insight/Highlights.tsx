import { Group, NavLink, Text } from '@mantine/core';
import type { ChargingSession, Drive, Statistics } from '@voltrail/client';
import { ChevronRight } from 'lucide-react';
import { Link } from 'wouter';
import { Bars } from '../../charts';
import { Panel, useFormat, VehicleName } from '../../kit';

/** `named` says whose record each is. */
export function Records({ records, named }: { records: Statistics['records']; named: boolean }) {
  const format = useFormat();
  const drive = (label: string, record: Drive | null, figure: (drive: Drive) => string) =>
    record && { label, record, href: `/drives/${record.id}`, figure: figure(record) };
  const charge = (
    label: string,
    record: ChargingSession | null,
    figure: (charge: ChargingSession) => string,
  ) => record && { label, record, href: `/charges/${record.id}`, figure: figure(record) };
  const rows = [
    drive('Longest drive', records.longest_drive, (one) => format.distance(one.distance_m)),
    drive('Most efficient drive', records.most_efficient_drive, ({ energy_used_wh: wh, distance_m: m }) =>
      format.efficiency(wh && m && wh / m),
    ),
    drive('Top speed', records.fastest_drive, (one) => format.speed(one.max_speed_mps)),
    charge('Biggest charge', records.biggest_charge, (one) => format.energy(one.energy_added_wh)),
    charge('Fastest charge', records.fastest_charge, (one) => format.power(one.max_power_w)),
  ].filter((row) => row !== null);
  if (rows.length === 0) return null;
  return (
    <Panel title="Records">
      <Group gap={0} mx={-12}>
        {rows.map(({ label, record, href, figure }) => (
          <NavLink
            key={label}
            component={Link}
            href={href}
            label={label}
            description={
              <>
                {format.date(record.started_at)}
                {named && (
                  <>
                    {' '}
                    · <VehicleName id={record.vehicle_id} />
                  </>
                )}
              </>
            }
            rightSection={
              <>
                <Text span size="sm" fw={600} mr={4}>
                  {figure}
                </Text>
                <ChevronRight aria-hidden size={16} />
              </>
            }
          />
        ))}
      </Group>
    </Panel>
  );
}

export function TopPlaces({ stats }: { stats: Statistics }) {
  const format = useFormat();
  const lists = Object.entries({
    'Most visited': stats.top_destinations.map(({ name, visit_count }) => ({
      label: name,
      value: visit_count,
      text: format.count(visit_count, 'visit'),
    })),
    'Most charged at': stats.top_charging_places.map(({ name, energy_added_wh }) => ({
      label: name,
      value: energy_added_wh,
      text: format.energy(energy_added_wh),
    })),
  });
  return lists.map(
    ([title, items]) =>
      items.length > 0 && (
        <Panel key={title} title={title}>
          <Bars label={title} items={items} />
        </Panel>
      ),
  );
}
