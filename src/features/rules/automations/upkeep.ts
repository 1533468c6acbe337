import { DAY, formatTimestamp, HOUR, MINUTE, SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { settingsChanged } from '../../accounts/index.js';
import { performPendingRuns } from './runs.js';
import { followTimezones, triggerByAlert, triggerByCron } from './triggers.js';

const HISTORY = 90 * DAY;

/** Every replica runs these: each step claims its rows in the database. */
export function startAutomations(services: Services): void {
  const { scheduler, commandQueue, db, clock } = services;
  services.alerts.listeners.push(triggerByAlert);
  commandQueue.wake = scheduler.start({
    name: 'automations',
    every: SECOND,
    run: async () => {
      try {
        await triggerByCron(services);
      } finally {
        await performPendingRuns(services);
        await commandQueue.dispatch();
      }
    },
  }).wake;
  const zones = scheduler.start({
    name: 'automation-zones',
    every: 10 * MINUTE,
    run: () => followTimezones(services),
  });
  services.bus.subscribe(settingsChanged, () => zones.wake());
  scheduler.start({
    name: 'automation-retention',
    every: HOUR,
    exclusive: true,
    run: async () => {
      const cutoff = [formatTimestamp(clock.now() - HISTORY)];
      await db.query('delete from automation_runs where triggered_at < $1', cutoff);
      await db.query('delete from command_queue where triggered_at < $1', cutoff);
    },
  });
}
