import { MINUTE, SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { accessChanged } from '../../accounts/index.js';
import { lookUpNextAddress } from './nominatim.js';

export function startPlaceUpkeep(services: Services): void {
  const { scheduler, bus, config, geofences } = services;
  const backfill = scheduler.start({
    name: 'geofence-backfill',
    every: MINUTE,
    exclusive: true,
    run: (stopping) => geofences.reconcile(stopping),
  });
  bus.subscribe(accessChanged, () => backfill.wake());
  if (!config.NOMINATIM_URL) return;
  scheduler.start({
    name: 'addresses',
    every: config.NOMINATIM_INTERVAL_S * SECOND,
    exclusive: true,
    run: (stopping) => lookUpNextAddress(services, stopping),
  });
}
