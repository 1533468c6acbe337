import { SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import type { Poller } from './poller.js';

declare module '../../../platform/services.js' {
  interface Services {
    poller: Poller;
  }
}

export function startPolling({ config, jobs, poller }: Services): void {
  if (!config.POLL_ENABLED) return;
  jobs.start({
    name: 'polling',
    every: 5 * SECOND,
    exclusive: true,
    run: (stopping) => poller.tick(stopping),
  });
}
