import { vi } from 'vitest';

/** Repeats a check until it passes: the timeline and an outside broker work after the acknowledgement. */
export function eventually<Result>(check: () => Promise<Result>): Promise<Result> {
  return vi.waitFor(check, { timeout: 60_000, interval: 100 });
}

export async function get<Body>(url: string, path: string): Promise<Body> {
  const response = await fetch(`${url}/api/v1${path}`);
  if (!response.ok) throw new Error(`GET ${path} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Body;
}

export async function vehicleOf(url: string, vin: string) {
  const vehicles = await get<{ id: number; vin: string; state: string | null }[]>(url, '/vehicles');
  const vehicle = vehicles.find((candidate) => candidate.vin === vin);
  if (!vehicle) throw new Error(`There is no vehicle ${vin}.`);
  return vehicle;
}

/** Every stored value of one field, oldest first. */
export async function valuesOf(url: string, vin: string, field: string): Promise<unknown[]> {
  const { id } = await vehicleOf(url, vin);
  const path = `/vehicles/${id}/signals/${encodeURIComponent(field)}?limit=10000`;
  return (await get<{ value: unknown }[]>(url, path)).map(({ value }) => value).reverse();
}

/** A vehicle's records. */
export async function historyOf(url: string, vin: string) {
  const { id } = await vehicleOf(url, vin);
  const list = (path: string) => get<{ started_at: string }[]>(url, path);
  return {
    drives: await list(`/drives?vehicle_id=${id}`),
    charges: await list(`/charging?vehicle_id=${id}`),
    gaps: await list(`/vehicles/${id}/gaps`),
  };
}
