import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp, HOUR, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import type { Services } from '../../../platform/services.js';
import type { AutomationRow } from './schema.js';

export const WEBHOOK_RUNS_PER_HOUR = 60;

const ADD_RUN = 'insert into automation_runs (automation_id, trigger, triggered_at)';

/** Runs in the alert's transaction, so one alert starts one run. */
export async function triggerByAlert(
  tx: Sql,
  fired: { ruleId: number; ownerId: number; vehicleId: number; at: Micros; fresh: boolean },
): Promise<void> {
  if (!fired.fresh) return;
  await tx.query(
    `${ADD_RUN} select id, 'rule', $4 from automations where enabled and rule_id = $1 and owner_id = $2 and vehicle_id = $3`,
    [fired.ruleId, fired.ownerId, fired.vehicleId, formatTimestamp(fired.at)],
  );
}

export function triggerByWebhook(
  { db, clock }: Services,
  tokenHash: string,
): Promise<number | 'unknown' | 'capped'> {
  return db.transaction(async (tx) => {
    const [found] = await tx.query<{ id: number }>(
      'select id from automations where enabled and token_hash = $1 for no key update',
      [tokenHash],
    );
    if (!found) return 'unknown';
    const [run] = await tx.query<{ id: number }>(
      `${ADD_RUN} select $1, 'webhook', $2
       where (select count(*) from automation_runs where automation_id = $1 and triggered_at > $3) < $4 returning id`,
      [found.id, formatTimestamp(clock.now()), formatTimestamp(clock.now() - HOUR), WEBHOOK_RUNS_PER_HOUR],
    );
    return run?.id ?? 'capped';
  });
}

const nameOf = ({ id }: AutomationRow): string => `automation ${id}`;

/** Whichever replica moves `next_run_at` on starts the run. Downtime leaves one run, which expires. */
export async function triggerByCron({ db, clock, settings }: Services): Promise<void> {
  const now = clock.now();
  const due = await db.query<AutomationRow>('select * from automations where next_run_at <= $1', [
    formatTimestamp(now),
  ]);
  await forEachSettled(due, { nameOf }, async (row) => {
    const { timezone } = await settings.of(row.owner_id);
    await db.query(
      `with moved as (update automations set next_run_at = $3, zone = $4 where id = $1 and next_run_at = $2 returning id)
       ${ADD_RUN} select id, 'cron', $2 from moved`,
      [row.id, row.next_run_at, nextRunAt(row.cron, timezone, now), timezone],
    );
  });
}

export async function followTimezones({ db, clock, settings }: Services): Promise<void> {
  const timed = await db.query<AutomationRow>('select * from automations where next_run_at is not null');
  await forEachSettled(timed, { nameOf }, async (row) => {
    const { timezone } = await settings.of(row.owner_id);
    if (timezone === row.zone) return;
    await db.query('update automations set next_run_at = $3, zone = $4 where id = $1 and next_run_at = $2', [
      row.id,
      row.next_run_at,
      nextRunAt(row.cron, timezone, clock.now()),
      timezone,
    ]);
  });
}
