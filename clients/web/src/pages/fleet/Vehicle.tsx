import './car.css';
import { Button, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { Vehicle as Car } from '@voltrail/client';
import { TriangleAlert } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useRef } from 'react';
import { useParams } from 'wouter';
import { carName, Loaded, useApi, useFormat, useLive, useNow } from '../../kit';
import { PlanLink } from '../charging/PlanLink';
import { Battery } from './Battery';
import { Alerts, UpdateProgress } from './Notices';
import { RemoteNotice, RemoteQuestion } from './RemoteNotice';
import { carAlerts } from './readings';
import { useRemote } from './remote';
import { Switches } from './Switches';
import { statusOf, updateOf } from './status';
import { Temperature } from './Temperature';
import { Whereabouts } from './Whereabouts';

const CarDetails = lazy(() => import('./CarDetails'));

const UNREAD_SHOWN = 5;

function CarScreen({ vehicle }: { vehicle: Car }): ReactNode {
  const format = useFormat();
  const live = useLive(vehicle.id);
  const remote = useRemote(vehicle, live);
  const now = useNow();
  useDocumentTitle(`${carName(vehicle)} · Voltrail`);
  const { doing, next } = statusOf(vehicle, live, format, now);
  const update = updateOf(live, vehicle.software_version);
  const own = carAlerts(live);
  const unread =
    useApi('alerts.list', { vehicle_id: vehicle.id, read: false, limit: UNREAD_SHOWN + 1 }).data ?? [];
  const alertCount = own.length + Math.min(unread.length, UNREAD_SHOWN);
  const alerts = useRef<HTMLDivElement>(null);
  return (
    <Stack>
      <div className="car-screen">
        <header className="car-heading">
          <div>
            <Title order={1} lineClamp={1}>
              {carName(vehicle)}
            </Title>
            <p className="car-doing">{doing}</p>
          </div>
          {alertCount > 0 && (
            <Button
              variant="light"
              color="orange"
              radius="xl"
              px="sm"
              leftSection={<TriangleAlert size={16} />}
              onClick={() => alerts.current?.scrollIntoView({ behavior: 'smooth', block: 'center' })}
            >
              {unread.length > UNREAD_SHOWN ? `${alertCount}+ alerts` : format.count(alertCount, 'alert')}
            </Button>
          )}
          <div className="car-next">
            {next && (
              <Text c="dimmed" size="sm">
                {next}
              </Text>
            )}
            <PlanLink vehicleId={vehicle.id} />
            {update && <UpdateProgress update={update} />}
          </div>
        </header>
        <Whereabouts vehicle={vehicle} live={live} />
        <div className="car-controls">
          <RemoteNotice remote={remote} from="control" />
          <Battery vehicle={vehicle} remote={remote} />
          <Temperature remote={remote} />
          <Switches remote={remote} />
        </div>
      </div>
      {alertCount > 0 && (
        <div ref={alerts}>
          <Alerts own={own} unread={unread.slice(0, UNREAD_SHOWN)} />
        </div>
      )}
      <Suspense>
        <CarDetails vehicle={vehicle} remote={remote} />
      </Suspense>
      <RemoteQuestion remote={remote} />
    </Stack>
  );
}

export function CarPage({ id }: { id: number }): ReactNode {
  const vehicle = useApi('vehicles.get', { vehicle_id: id }, { refetchMs: 30_000 });
  // The key keeps one car's pending command off another car's page.
  return <Loaded query={vehicle}>{(car) => <CarScreen key={car.id} vehicle={car} />}</Loaded>;
}

export default function Vehicle(): ReactNode {
  return <CarPage id={Number(useParams<{ id: string }>().id)} />;
}
