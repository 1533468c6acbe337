import { HOUR, SECOND } from '../domain/time.js';
import { announceRestore } from '../features/transfer/index.js';
import { readGeneration } from '../platform/backup/index.js';
import { restored } from '../platform/bus/index.js';
import type { Application } from './modules.js';

/** Notices a restore, by this process or another, and does for the new data what a start would have done. */
export async function watchRestores({ services, modules }: Application): Promise<void> {
  const { db, scheduler } = services;
  let seen = await readGeneration(db);
  scheduler.start({
    name: 'restore-watch',
    every: db.embedded ? HOUR : SECOND,
    wakeOn: [restored],
    run: async () => {
      const current = await readGeneration(db);
      if (current === seen) return;
      announceRestore(services);
      for (const module of modules) await module.prepare?.(true);
      seen = current;
    },
  });
}
