import { useDebouncedValue } from '@mantine/hooks';
import type { Input, Vehicle } from '@voltrail/client';
import { keysOf, useParam } from '../../../kit';
import type { MapArea } from '../../../map';
import { REASONS } from './reasons';

export type Filter = Pick<Input<'vehicles.list'>, 'q' | 'state' | 'attention'> & Partial<MapArea>;

export const STATES: Record<NonNullable<Vehicle['state']>, string> = {
  driving: 'Driving',
  charging: 'Charging',
  parked: 'Parked',
  online: 'Awake',
  asleep: 'Asleep',
  offline: 'Offline',
};

const TYPING_MS = 200;

function areaIn(text: string): MapArea | undefined {
  const [south = NaN, west = NaN, north = NaN, east = NaN] = text.split(',').map(Number);
  const isOnEarth = [south * 2, west, north * 2, east].every((degrees) => Math.abs(degrees) <= 180);
  return isOnEarth ? { south, west, north, east } : undefined;
}

/** Which of the fleet's cars are shown. It is kept in the address. */
export function useView() {
  const [typed, setTyped] = useParam('q');
  const [shown, show] = useParam('show', 'all');
  const [spot, setSpot] = useParam('area');
  const [q] = useDebouncedValue(typed.trim(), TYPING_MS);
  const reason = shown === 'low' ? 'low_battery' : keysOf(REASONS).find((one) => one === shown);
  const area = areaIn(spot);
  const filter: Filter = {
    q: q.slice(0, 200) || undefined,
    state: keysOf(STATES).find((state) => state === shown),
    attention: shown === 'attention' ? 'any' : reason,
    ...area,
  };
  return {
    filter,
    isNarrowed: Object.values(filter).some((value) => value !== undefined),
    typed,
    setTyped,
    show,
    area,
    setArea: (next: MapArea | null) => setSpot(next && [next.south, next.west, next.north, next.east].join()),
  };
}
