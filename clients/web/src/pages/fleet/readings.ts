export type Live = Record<string, { value: unknown; ts: string } | undefined>;

export function numberOf(live: Live, field: string): number | null {
  const value = live[field]?.value;
  return typeof value === 'number' ? value : null;
}

/** An enum in words: `OverheatProtect` gives "Overheat Protect". */
export function wordsOf(live: Live, field: string): string | null {
  const value = live[field]?.value;
  return typeof value === 'string' ? value.replace(/(?<=[a-z])(?=[A-Z])/g, ' ') : null;
}

export function flagOf(live: Live, field: string, yes: string, no: string): string | null {
  const value = live[field]?.value;
  if (typeof value !== 'boolean') return null;
  return value ? yes : no;
}

export function placeOf(value: unknown): { latitude: number; longitude: number } | null {
  if (typeof value !== 'object' || value === null || !('latitude' in value && 'longitude' in value))
    return null;
  const { latitude, longitude } = value;
  return typeof latitude === 'number' && typeof longitude === 'number' ? { latitude, longitude } : null;
}

const DOORS: Record<string, string> = {
  DriverFront: 'driver',
  DriverRear: 'rear driver side',
  PassengerFront: 'passenger',
  PassengerRear: 'rear passenger side',
  TrunkFront: 'frunk',
  TrunkRear: 'trunk',
};

export function doorsOf(live: Live): string | null {
  const value = live.DoorState?.value;
  if (typeof value !== 'object' || value === null) return null;
  const open = Object.entries(value).flatMap(([door, isOpen]) => (isOpen ? (DOORS[door] ?? door) : []));
  return open.length > 0 ? `Open: ${open.join(', ')}` : 'Closed';
}

export function windowsOf(live: Live): string | null {
  const states = ['FdWindow', 'FpWindow', 'RdWindow', 'RpWindow'].map((field) => wordsOf(live, field));
  const open = states.filter((state) => state !== null && state !== 'Closed').length;
  if (open > 0) return `${open} open`;
  return states.includes(null) ? null : 'Closed';
}
