import './charging.css';
import { Stack } from '@mantine/core';
import type { ChargePlan, Geofence } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  Empty,
  Loaded,
  Page,
  Sections,
  useApi,
  useFleet,
  useLevel,
  useMayChange,
  useParam,
  VehiclePicker,
} from '../../kit';
import { FirstPlan } from './FirstPlan';
import { PlanCard } from './PlanCard';
import { Saving } from './Saving';
import { Solar } from './Solar';
import { Tonight } from './Tonight';

export default function Charging(): ReactNode {
  const { only, first } = useFleet();
  const [chosen, choose] = useParam('vehicle');
  const plans = useApi('chargePlans.list');
  const vehicleId = /^\d+$/.test(chosen)
    ? Number(chosen)
    : plans.data && (plans.data[0]?.vehicle_id ?? first?.id);
  const anyCar = useApi('vehicles.list', { limit: 1 }, { enabled: vehicleId === undefined });
  const picker = vehicleId !== undefined && !only && (
    <VehiclePicker maw={190} value={vehicleId} onChange={(id) => choose(id ? String(id) : null)} />
  );
  return (
    <Page title="Charging" actions={picker}>
      {vehicleId === undefined ? (
        <Loaded query={plans.data ? anyCar : plans}>
          {() => <Empty>Connect a car to see this page.</Empty>}
        </Loaded>
      ) : (
        <PlansOf key={vehicleId} vehicleId={vehicleId} />
      )}
    </Page>
  );
}

function PlansOf({ vehicleId }: { vehicleId: number }): ReactNode {
  const level = useLevel(vehicleId);
  const mayCommand = useMayChange() && level !== undefined && level !== 'viewer';
  const plans = useApi('chargePlans.list', { vehicle_id: vehicleId });
  const places = useApi('geofences.list');

  function show(all: ChargePlan[], own: Geofence[]): ReactNode {
    const unplanned = own.filter(({ id }) => !all.some((plan) => plan.geofence_id === id));
    if (all.length === 0) {
      return mayCommand ? (
        <FirstPlan vehicleId={vehicleId} places={own} />
      ) : (
        <Empty>Only those who may command this car can plan its charging.</Empty>
      );
    }
    const tabs = all.map((plan) => {
      const place = own.find(({ id }) => id === plan.geofence_id);
      const content = (
        <div key={plan.id} className="charging-plan">
          <Tonight plan={plan} mayCommand={mayCommand} />
          <Stack miw={0}>
            <PlanCard plan={plan} place={place} unplanned={unplanned} mayCommand={mayCommand} />
            <Saving vehicleId={vehicleId} />
            {plan.solar && place && <Solar place={place} />}
          </Stack>
        </div>
      );
      return { value: String(plan.id), label: place?.name ?? 'No place', content };
    });
    return tabs.length > 1 ? <Sections tabs={tabs} /> : tabs[0]?.content;
  }

  return <Loaded query={plans}>{(all) => <Loaded query={places}>{(own) => show(all, own)}</Loaded>}</Loaded>;
}
