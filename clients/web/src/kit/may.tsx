import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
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
