import { Button } from '@mantine/core';
import { Link } from 'wouter';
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
import { DriveRules } from './DriveRules';
import { Lease } from './Lease';
import { Reminders } from './Reminders';
import { ServiceLog } from './ServiceLog';
import { TyreSets } from './TyreSets';

export default function Care() {
  const { only, first } = useFleet();
  const [chosen, choose] = useParam('vehicle');
  const vehicleId = /^\d+$/.test(chosen) ? Number(chosen) : first?.id;
  const anyCar = useApi('vehicles.list', { limit: 1 }, { enabled: vehicleId === undefined });
  return (
    <Page
      title="Care"
      actions={
        vehicleId !== undefined && (
          <>
            {!only && (
              <VehiclePicker maw={220} value={vehicleId} onChange={(id) => choose(id ? String(id) : null)} />
            )}
            <Button component={Link} href={`/care/battery/${vehicleId}`} variant="default">
              Battery report
            </Button>
          </>
        )
      }
    >
      {vehicleId === undefined ? (
        <Loaded query={anyCar}>{() => <Empty>Connect a car to see this page.</Empty>}</Loaded>
      ) : (
        <CareOf key={vehicleId} vehicleId={vehicleId} />
      )}
    </Page>
  );
}

function CareOf({ vehicleId }: { vehicleId: number }) {
  const isOwner = useLevel(vehicleId) === 'owner';
  const car = { vehicle_id: vehicleId, mayChange: useMayChange() && isOwner };
  const service = (
    <>
      <Reminders {...car} />
      <ServiceLog {...car} />
    </>
  );
  return (
    <Sections
      tabs={[
        { value: 'service', label: 'Service', content: service },
        { value: 'tyres', label: 'Tyres', content: <TyreSets {...car} /> },
        { value: 'lease', label: 'Lease', content: <Lease {...car} /> },
        ...(isOwner ? [{ value: 'rules', label: 'Drive rules', content: <DriveRules {...car} /> }] : []),
      ]}
    />
  );
}
