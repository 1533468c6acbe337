import { formatTimestamp, HOUR } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { QueueStatus } from '../command-queue/command-action.js';
import { AutomationEntity, AutomationRunEntity, type RunRow } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Run } from './schema.js';

type Command = { status: QueueStatus; error: string | null };

const FAILURES: Partial<Record<QueueStatus, string>> = {
  failed: 'A command failed.',
  unknown: 'The car did not confirm a command.',
  expired: 'A command could not be sent in time.',
  suspended: 'A command was not sent, since calls to Tesla are suspended.',
  capped: 'A command was not sent.',
};

/** The `reason` of a run whose message had nowhere to go. */
export const UNHEARD = 'No channel took its message.';

export function failureOf({ status, error }: Command): string | null {
  const failure = FAILURES[status];
  return failure ? [failure, error].filter(Boolean).join(' ') : null;
}

export function outcomeOf(run: RunRow, commands: Command[]): Pick<Run, 'outcome' | 'failure'> {
  const own = run.status === 'expired' || run.reason === UNHEARD ? run.reason : null;
  const failure = run.failure ?? commands.map(failureOf).find(Boolean) ?? own;
  const statuses = [run.status, ...commands.map(({ status }) => status)];
  if (failure) return { outcome: 'failed', failure };
  if (statuses.includes('pending') || statuses.includes('sending')) return { outcome: 'running', failure };
  const stopped = statuses.includes('skipped') || statuses.includes('cancelled');
  return { outcome: stopped ? 'skipped' : 'succeeded', failure };
}

/** Notes a run's first failure and tells its owner, unless the hour before has brought the same news. */
export async function reportFailure(
  { clock, outbox }: Needs<'clock' | 'outbox'>,
  tx: Sql,
  runId: number,
  failure: string,
): Promise<void> {
  const [run] = await tx.update(AutomationRunEntity, { id: runId, failure: null }, { failure });
  const row = run && (await tx.em().findOne(AutomationEntity, run.automation_id));
  if (!row) return;
  const recent = { $gt: formatTimestamp(clock.now() - HOUR) };
  const same = { automation_id: row.id, failure, id: { $ne: runId }, triggered_at: recent };
  if (!run.manual && (await tx.em().count(AutomationRunEntity, same)) > 0) return;
  await outbox.enqueue(tx, {
    ownerId: row.owner_id,
    vehicleId: row.vehicle_id,
    channelIds: row.channel_ids,
    title: `${row.name} failed`,
    text: failure,
    severity: 'warning',
    event: 'automation',
    data: { automation_id: row.id, run_id: runId, vehicle_id: row.vehicle_id, failure },
  });
}
