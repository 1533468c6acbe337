import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Sections, useMe } from '../../kit';
import { CarFacts } from './CarFacts';
import { CarStream } from './CarStream';
import { Controls } from './Controls';
import { Labels } from './Labels';
import { Ownership } from './Ownership';
import { RecentCommands, RecentDrives } from './Recent';
import type { Remote } from './remote';
import { Schedules } from './Schedules';
import { Sharing } from './Sharing';

/** All of a car's page that lies below its first screen. */
export default function CarDetails({ vehicle, remote }: { vehicle: Vehicle; remote: Remote }): ReactNode {
  const { id, level } = vehicle;
  const me = useMe();
  const isOwner = level === 'owner';
  const hasUsers = me !== undefined && me.mode !== 'open';
  return (
    <>
      {remote.mayCommand && <Controls remote={remote} />}
      <Sections
        tabs={[
          { value: 'details', label: 'Details', content: <CarFacts vehicle={vehicle} live={remote.live} /> },
          { value: 'drives', label: 'Drives', content: <RecentDrives vehicleId={id} /> },
          { value: 'commands', label: 'Commands', content: <RecentCommands vehicleId={id} /> },
          level !== 'viewer' && {
            value: 'schedules',
            label: 'Schedules',
            content: <Schedules vehicle={vehicle} />,
          },
          { value: 'labels', label: 'Labels', content: <Labels vehicle={vehicle} /> },
          isOwner && hasUsers && { value: 'sharing', label: 'Sharing', content: <Sharing vehicleId={id} /> },
          isOwner && { value: 'stream', label: 'Live data', content: <CarStream vehicle={vehicle} /> },
          (isOwner || me?.role === 'admin') && {
            value: 'manage',
            label: 'Manage',
            content: <Ownership vehicle={vehicle} hasUsers={hasUsers} mayHandOver={me?.role === 'admin'} />,
          },
        ].filter((tab) => tab !== false)}
      />
    </>
  );
}
