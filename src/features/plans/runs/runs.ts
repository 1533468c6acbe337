import { afterRestore, type Problem, type Run, targetOf } from '../../../domain/planning/control/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { displayName, VehicleEntity } from '../../../signals/index.js';
import { PlanRunEntity, type PlanRunRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { UNFINISHED } from './wake.js';

export type OpenRun = PlanRunRow & { memory: Run };

const TITLES: Partial<Record<Problem['code'], string>> = {
  not_started: 'is not charging',
  at_risk: 'will not be ready in time',
  stopped: 'stopped charging',
  not_undone: "still has its charge plan's settings",
};

export async function unfinishedRun(sql: Sql, vehicle_id: number): Promise<OpenRun | null> {
  return (await sql.em().findOne(PlanRunEntity, { ...UNFINISHED, vehicle_id })) as OpenRun | null;
}

export async function isPaused(sql: Sql, vehicleId: number): Promise<boolean> {
  return (await unfinishedRun(sql, vehicleId))?.memory.paused ?? false;
}

/** The memory, and the columns that repeat part of it for readers. */
export function columnsOf(run: Run): Pick<OpenRun, 'memory' | 'ready_by' | 'ended_at' | 'target_level'> {
  return {
    memory: run,
    ready_by: formatTimestamp(run.readyBy),
    ended_at: run.endedAt === null ? null : formatTimestamp(run.endedAt),
    target_level: targetOf(run),
  };
}

/** Call in the transaction that marks the problem as told, so that nothing repeats it. */
export async function tell(
  { outbox, live }: Needs<'outbox' | 'live'>,
  tx: Sql,
  ownerId: number,
  { id: run_id, charge_plan_id, vehicle_id }: PlanRunRow,
  { code, message }: Problem,
): Promise<void> {
  const car = await tx.em().findOne(VehicleEntity, vehicle_id);
  if (!car) return;
  await outbox.enqueue(tx, {
    ownerId,
    channelIds: null,
    vehicleId: vehicle_id,
    event: 'charge_plan',
    severity: code === 'not_started' ? 'critical' : 'warning',
    title: `${displayName(car, live.peek(vehicle_id)) ?? car.vin} ${TITLES[code]}`,
    text: message,
    data: { charge_plan_id, run_id, vehicle_id, problem: code },
  });
}

/** In a restore. */
export async function doubtRuns(tx: Sql): Promise<void> {
  for (const { id, memory } of await tx.em().find(PlanRunEntity, UNFINISHED))
    if (memory) await tx.update(PlanRunEntity, { id }, { memory: afterRestore(memory) });
}
