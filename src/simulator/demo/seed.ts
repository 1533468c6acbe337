import type { Services } from '../../platform/services.js';

export interface SeedContext {
  services: Services;
  /** Calls a path under `/api/v1` as the demo's owner, and throws unless it succeeds. */
  call(method: string, path: string, body?: unknown): Promise<unknown>;
}

/**
 * Runs once for a data folder, when the cars are synced and their history is stored. A feature adds its
 * examples here, such as geofences at the cars' `PLACES`, or rules.
 */
export async function seedDemo({ call }: SeedContext): Promise<void> {
  await call('PUT', '/settings', {
    timezone: 'America/Los_Angeles',
    currency: 'USD',
    electricity_price: 0.28,
  });
}
