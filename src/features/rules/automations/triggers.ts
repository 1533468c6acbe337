import { LockMode } from '@mikro-orm/postgresql';
import { defineError } from '../../../domain/errors.js';
import { formatTimestamp, HOUR, type Micros, SECOND } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { onSchedule } from '../../../platform/schedules.js';
import { hashToken } from '../../../platform/tokens.js';
import { AutomationEntity, type AutomationRow, AutomationRunEntity, type RunRow } from '../entities.js';
import type { Needs } from '../needs.js';

const RUNS_PER_HOUR = 60;

const noSuchWebhook = defineError(
  'automation_webhook_not_found',
  404,
  'No enabled automation has this token.',
);
const tooManyRuns = defineError(
  'AUTOMATION_RATE_LIMITED',
  429,
  `An automation can be started at most ${RUNS_PER_HOUR} times an hour.`,
);

type AlertSource = Pick<AutomationRow, 'owner_id' | 'vehicle_id' | 'rule_id'>;

/** The ways in which a run begins. */
export class Triggers {
  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'queue' | 'settings'>) {}

  /** Runs in the alert's transaction, so one alert starts one run. */
  async byAlert(tx: Sql, source: AlertSource, at: Micros): Promise<void> {
    const wanted = { ...source, enabled: true };
    // The lock keeps an automation that is being deleted from failing the alert's transaction.
    const lockMode = LockMode.PESSIMISTIC_READ;
    const rows = await tx.em().find(AutomationEntity, wanted, { orderBy: { id: 'asc' }, lockMode });
    for (const row of rows) await this.addRun(tx, row, at);
  }

  byWebhook(token: string): Promise<number> {
    const { db, clock } = this.needs;
    return db.transaction(async (tx) => {
      const wanted = { enabled: true, token_hash: hashToken(token) };
      const row = await tx.em().findOne(AutomationEntity, wanted, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (!row) throw noSuchWebhook();
      await this.limit(tx, row, false);
      return this.addRun(tx, row, clock.now());
    });
  }

  byHand(row: AutomationRow, ignore_conditions: boolean): Promise<number> {
    const { db, clock } = this.needs;
    return db.transaction(async (tx) => {
      await this.limit(tx, row, true);
      return this.addRun(tx, row, clock.now(), { manual: true, ignore_conditions });
    });
  }

  /** Downtime leaves one run, which expires. */
  byCron(): RecurringJob {
    return onSchedule(this.needs, this.needs.settings, {
      name: 'automation-zones',
      every: SECOND,
      entity: AutomationEntity,
      prepare: async (row, due) => (tx) => this.addRun(tx, row, due),
    });
  }

  private async limit(tx: Sql, { id: automation_id }: AutomationRow, manual: boolean): Promise<void> {
    const triggered_at = { $gt: formatTimestamp(this.needs.clock.now() - HOUR) };
    const count = await tx.em().count(AutomationRunEntity, { automation_id, manual, triggered_at });
    if (count >= RUNS_PER_HOUR) throw tooManyRuns();
  }

  private async addRun(
    tx: Sql,
    { id: automation_id, trigger }: AutomationRow,
    at: Micros,
    how: Partial<Pick<RunRow, 'manual' | 'ignore_conditions'>> = {},
  ): Promise<number> {
    await this.needs.queue.add(tx, 'automations', [automation_id]);
    const triggered_at = formatTimestamp(at);
    return (await tx.insert(AutomationRunEntity, { automation_id, trigger, triggered_at, ...how })).id;
  }
}
