import { MINUTE } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';

export function startStreamUpkeep({ jobs, bus, streaming }: Services): void {
  const job = jobs.start({
    name: 'stream-configs',
    every: 15 * MINUTE,
    exclusive: true,
    run: (stopping) => streaming.reconcile(stopping),
  });
  bus.subscribe('groupChanged', () => job.wake());
}
