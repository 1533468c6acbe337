import { HOUR, SECOND } from '../domain/time.js';
import { noteMode } from '../features/accounts/access/users.js';
import { adoptRules, rulesFrom } from '../features/history/timeline/rules.js';
import { announceRestore } from '../features/transfer/backups/restore.js';
import type { Services } from '../platform/services.js';

/** Notices a restore, by this process or another, and does for the new data what a start would have done. */
export async function watchRestores(services: Services): Promise<void> {
  const { db, bus, jobs, config } = services;
  // A restore makes every table anew, and so gives each a new oid.
  const generation = async (): Promise<number | undefined> =>
    (await db.query<{ oid: number }>("select 'install'::regclass::oid as oid"))[0]?.oid;
  let seen = await generation();
  const job = jobs.start({
    name: 'restore-watch',
    every: db.embedded ? HOUR : SECOND,
    run: async () => {
      const current = await generation();
      if (current === seen) return;
      announceRestore(services);
      await adoptRules(db, rulesFrom(config));
      await noteMode(services);
      seen = current;
    },
  });
  bus.subscribe('restored', () => {
    job.wake();
  });
}
