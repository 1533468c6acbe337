import type { ReactNode } from 'react';
import { carName, PagedTable, Panel, useMe, useVehicle } from '../../kit';
import { HandOver } from './Ownership';

/** Another user's car has only its VIN. */
function Named({
  id,
  vin,
  children,
}: {
  id: number;
  vin: string;
  children: (name: string) => ReactNode;
}): ReactNode {
  const car = useVehicle(id);
  return children(car ? carName(car) : vin);
}

/** An admin cannot open another user's car, and so hands it over from here. */
export function CarOwners(): ReactNode {
  const me = useMe();
  if (me?.role !== 'admin' || me.mode === 'open') return null;
  return (
    <Panel title="Who owns each car">
      <PagedTable
        label="Owners of the cars"
        path="owners.list"
        filter={{}}
        empty="No cars yet."
        columns={[
          {
            title: 'Car and owner',
            cell: ({ vehicle_id, vin, owner }) => (
              <div style={{ overflowWrap: 'anywhere' }}>
                <Named id={vehicle_id} vin={vin}>
                  {(name) => name}
                </Named>{' '}
                · {owner ?? 'no owner yet'}
              </div>
            ),
          },
          {
            title: 'Action',
            right: true,
            cell: ({ vehicle_id, vin }) => (
              <Named id={vehicle_id} vin={vin}>
                {(name) => <HandOver vehicleId={vehicle_id} name={name} />}
              </Named>
            ),
          },
        ]}
      />
    </Panel>
  );
}
