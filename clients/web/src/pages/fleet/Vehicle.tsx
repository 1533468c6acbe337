import { Stack } from '@mantine/core';
import type { Vehicle as Car } from '@voltrail/client';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Loaded, Page, Sections, StateBadge, useApi, useFormat, useMe } from '../../kit';
import { CarStream } from './CarStream';
import { Controls } from './Controls';
import { carName } from './cars';
import { Labels } from './Labels';
import { LiveStatus } from './LiveStatus';
import { Ownership } from './Ownership';
import { RecentCommands, RecentDrives } from './Recent';
import { Schedules } from './Schedules';
import { Sharing } from './Sharing';

function Details({ vehicle }: { vehicle: Car }): ReactNode {
  const format = useFormat();
  const { id, model, vin, software_version, last_seen_at, level } = vehicle;
  const me = useMe();
  const isOwner = level === 'owner';
  const hasUsers = me !== undefined && me.mode !== 'open';
  const facts = [
    model,
    vin,
    software_version,
    last_seen_at ? `seen ${format.ago(last_seen_at)}` : 'no signal yet',
    level === 'viewer' && 'view only',
  ];
  return (
    <Page
      title={carName(vehicle)}
      subtitle={facts.filter(Boolean).join(' · ')}
      actions={<StateBadge state={vehicle.state} />}
    >
      <Stack>
        <LiveStatus vehicle={vehicle} />
        {level !== 'viewer' && <Controls vehicle={vehicle} />}
        <Sections
          tabs={[
            { value: 'drives', label: 'Drives', content: <RecentDrives vehicleId={id} /> },
            { value: 'commands', label: 'Commands', content: <RecentCommands vehicleId={id} /> },
            level !== 'viewer' && {
              value: 'schedules',
              label: 'Schedules',
              content: <Schedules vehicle={vehicle} />,
            },
            { value: 'labels', label: 'Labels', content: <Labels vehicle={vehicle} /> },
            isOwner &&
              hasUsers && { value: 'sharing', label: 'Sharing', content: <Sharing vehicleId={id} /> },
            isOwner && { value: 'stream', label: 'Live data', content: <CarStream vehicle={vehicle} /> },
            (isOwner || me?.role === 'admin') && {
              value: 'manage',
              label: 'Manage',
              content: <Ownership vehicle={vehicle} hasUsers={hasUsers} mayHandOver={me?.role === 'admin'} />,
            },
          ].filter((tab) => tab !== false)}
        />
      </Stack>
    </Page>
  );
}

export function CarPage({ id }: { id: number }): ReactNode {
  const vehicle = useApi('vehicles.get', { vehicle_id: id }, { refetchMs: 30_000 });
  // The key keeps one car's pending command off another car's page.
  return <Loaded query={vehicle}>{(car) => <Details key={car.id} vehicle={car} />}</Loaded>;
}

export default function Vehicle(): ReactNode {
  return <CarPage id={Number(useParams<{ id: string }>().id)} />;
}
