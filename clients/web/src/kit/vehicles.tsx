import { useQueries, useQuery } from '@tanstack/react-query';
import type { Vehicle } from '@voltrail/client';
import type { ReactNode } from 'react';
import { api } from './api';
import { useApi } from './queries';

/** Up to this many cars are shown all at once. More are searched and paged on the server. */
export const FEW = 12;
const BATCH = 100;

export function carName(vehicle: Pick<Vehicle, 'display_name' | 'vin'>): string {
  return vehicle.display_name || vehicle.vin;
}

type Fleet = {
  /** Undefined until the server has answered. */
  count: number | undefined;
  /** The car of a user who has one. */
  only: Vehicle | undefined;
  first: Vehicle | undefined;
  /** All the cars, if they are few. */
  few: Vehicle[] | undefined;
};

/** All of a household's cars, or one more than that of a fleet. */
export function useFirstVehicles(options?: { refetchMs: number }) {
  return useApi('vehicles.list', { limit: FEW + 1 }, options);
}

export function useFleet(): Fleet {
  const cars = useFirstVehicles().data;
  const isLarge = cars !== undefined && cars.length > FEW;
  const total = useApi('vehicles.summary', {}, { enabled: isLarge }).data?.count;
  return {
    count: isLarge ? (total ?? cars.length) : cars?.length,
    only: cars?.length === 1 ? cars[0] : undefined,
    first: cars?.[0],
    few: isLarge ? undefined : cars,
  };
}

let gathering: { ids: number[]; found: Promise<Vehicle[]> } | undefined;

/** The lookups of one render share a request. Null is a car that is gone, or not the user's to see. */
async function lookUp(id: number): Promise<Vehicle | null> {
  if (!gathering || gathering.ids.length >= BATCH) {
    const ids: number[] = [];
    const found = new Promise((resolve) => setTimeout(resolve)).then(() => {
      if (gathering?.ids === ids) gathering = undefined;
      return api.call('vehicles.list', { ids });
    });
    gathering = { ids, found };
  }
  gathering.ids.push(id);
  return (await gathering.found).find((car) => car.id === id) ?? null;
}

const lookup = (id: number) => ({ queryKey: ['vehicle', { vehicle_id: id }], queryFn: () => lookUp(id) });

function useLookup(id: number | null | undefined): Vehicle | null | undefined {
  const cars = useFirstVehicles().data;
  const held = cars?.find((car) => car.id === id);
  const isLarge = cars !== undefined && cars.length > FEW;
  const { data } = useQuery({ ...lookup(id ?? 0), enabled: Boolean(id) && isLarge && !held });
  return held ?? (cars && !isLarge ? null : data);
}

/** Undefined until the server has answered, and for a car that the user cannot see. */
export function useVehicle(id: number | null | undefined): Vehicle | undefined {
  return useLookup(id) ?? undefined;
}

/** For where a name must be text. Elsewhere, see `VehicleName`. */
export function useVehicleNames(ids: readonly (number | null | undefined)[]): (id: number) => string {
  const cars = useFirstVehicles().data;
  const missing = [...new Set(ids)].flatMap((id) =>
    id && cars && cars.length > FEW && !cars.some((car) => car.id === id) ? id : [],
  );
  const found = useQueries({ queries: missing.map(lookup) }).flatMap(({ data }) => data ?? []);
  return (id) => {
    const car = [...(cars ?? []), ...found].find((one) => one.id === id);
    return car ? carName(car) : `Car ${id}`;
  };
}

export function VehicleName({ id }: { id: number | null | undefined }): ReactNode {
  const car = useLookup(id);
  if (id == null) return '–';
  if (car === undefined) return '…';
  return car ? carName(car) : `Car ${id}`;
}

const NAMED = 3;

/** The first few names, and how many more there are. */
export function VehicleNames({ ids }: { ids: readonly number[] }): ReactNode {
  const named = ids.slice(0, NAMED);
  const names = named.map(useVehicleNames(named)).join(', ');
  return ids.length > NAMED ? `${names} and ${ids.length - NAMED} more` : names;
}
