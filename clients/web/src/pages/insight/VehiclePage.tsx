import type { ReactNode } from 'react';
import { Empty, Loaded, Page, useApi, useFilters } from '../../kit';

/** One car and a period, shaped as the procedures take them. */
export interface Scope {
  vehicle_id: number;
  from?: string;
  to?: string;
}

export interface ScopeProps {
  scope: Scope;
}

interface Props {
  title: string;
  subtitle?: string;
  children: (scope: Scope) => ReactNode;
}

/** A page about one car, under the vehicle and period pickers. */
export function VehiclePage({ title, subtitle, children }: Props) {
  const { vehicleId, period, bar } = useFilters({ needsVehicle: true });
  const vehicles = useApi('vehicles.list', { limit: 1 });
  return (
    <Page title={title} subtitle={subtitle}>
      {bar}
      {vehicleId === undefined ? (
        <Loaded query={vehicles}>{() => <Empty>Connect a car to see this page.</Empty>}</Loaded>
      ) : (
        children({ vehicle_id: vehicleId, ...period })
      )}
    </Page>
  );
}
