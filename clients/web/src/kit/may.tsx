import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { useVehicles } from './filters';
import { useMe } from './me';
import { useVehicle } from './vehicles';

/** False for a user who may only look, and until the server has answered. */
export function useMayChange(): boolean {
  const role = useMe()?.role;
  return role !== undefined && role !== 'viewer';
}

export function IfMayChange({ children }: { children: ReactNode }): ReactNode {
  return useMayChange() && children;
}

/** What the user is to a car. Undefined until the server has answered. */
export function useLevel(vehicleId: number | undefined): Vehicle['level'] | undefined {
  return useVehicle(vehicleId)?.level;
}

/** The cars that the user owns, as a form offers them. */
export function useOwnVehicles(): { value: number; label: string }[] {
  const { vehicles, nameOf } = useVehicles();
  return vehicles
    .filter(({ level }) => level === 'owner')
    .map(({ id }) => ({ value: id, label: nameOf(id) }));
}
