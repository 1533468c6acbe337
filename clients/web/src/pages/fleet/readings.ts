import { recordOf } from '../../kit/narrow';

export type Live = Record<string, { value: unknown; ts: string } | undefined>;

export function numberOf(live: Live, field: string): number | null {
  const value = live[field]?.value;
  return typeof value === 'number' ? value : null;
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
  const states = ['FdWindow', 'FpWindow', 'RdWindow', 'RpWindow'].map((field) => textOf(live, field));
  const open = states.filter((state) => state !== null && state !== 'Closed').length;
  if (open > 0) return `${open} open`;
  return states.includes(null) ? null : 'Closed';
}

export function textOf(live: Live, field: string): string | null {
  const value = live[field]?.value;
  return typeof value === 'string' ? value.trim() || null : null;
}

/** An AC charge also reports what reaches the battery, as DC. */
export function chargingPower(live: Live): number | null {
  return numberOf(live, 'ACChargingPower') || numberOf(live, 'DCChargingPower');
}

export interface CarAlert {
  /** What a service centre knows it by. */
  code: string;
  text: string;
  since: string;
}

/** The warnings that the car shows its driver now, newest first. Those for technicians are left out. */
export function carAlerts(live: Live): CarAlert[] {
  const alerts = Object.entries(live).flatMap(([field, reading]) => {
    const { active, audiences } = recordOf(reading?.value);
    if (!reading || !field.startsWith('Alert:') || active !== true) return [];
    if (Array.isArray(audiences) && audiences.length > 0 && !/customer/i.test(audiences.join())) return [];
    const name = field.slice('Alert:'.length);
    const [, code = name, rest = name] = /^([A-Za-z\d]+_[a-z]\d+)_(.+)$/.exec(name) ?? [];
    const words = rest.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_/g, ' ');
    const text = words.replace(/\b[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase());
    return { code, text: text.charAt(0).toUpperCase() + text.slice(1), since: reading.ts };
  });
  return alerts.sort((a, b) => Date.parse(b.since) - Date.parse(a.since));
}
