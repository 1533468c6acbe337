import type { ReactNode } from 'react';
import { PagedTable, Panel, useMe, useVehicles } from '../../kit';
import { HandOver } from './Ownership';

/** An admin cannot open another user's car, and so hands it over from here. */
export function CarOwners(): ReactNode {
  const me = useMe();
  const { options } = useVehicles();
  if (me?.role !== 'admin' || me.mode === 'open') return null;
  const nameOf = (id: number, vin: string): string => options.find(({ value }) => value === id)?.label ?? vin;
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
                {nameOf(vehicle_id, vin)} · {owner ?? 'no owner yet'}
              </div>
            ),
          },
          {
            title: 'Action',
            right: true,
            cell: ({ vehicle_id, vin }) => <HandOver vehicleId={vehicle_id} name={nameOf(vehicle_id, vin)} />,
          },
        ]}
      />
    </Panel>
  );
}
