import { afterRestore, type Run, targetOf } from '../../../domain/planning/control/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { ChargePlanEntity, PlanRunEntity, type PlanRunRow } from '../entities.js';
import { UNFINISHED } from './wake.js';

export type OpenRun = PlanRunRow & { memory: Run };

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

type PastRun = Omit<
  PlanRunRow,
  'id' | 'charge_plan_id' | 'vehicle_id' | 'geofence_id' | 'owner_id' | 'memory'
>;

/** Stays that ended before the plan was stored. */
export async function addPastRuns(sql: Sql, charge_plan_id: number, runs: PastRun[]): Promise<void> {
  const { vehicle_id, geofence_id, owner_id } = await sql
    .em()
    .findOneOrFail(ChargePlanEntity, charge_plan_id);
  const rows = runs.map((run) => ({ ...run, charge_plan_id, vehicle_id, geofence_id, owner_id }));
  if (rows.length > 0) await sql.em().insertMany(PlanRunEntity, rows);
}

/** In a restore. */
export async function doubtRuns(tx: Sql): Promise<void> {
  for (const { id, memory } of await tx.em().find(PlanRunEntity, UNFINISHED))
    if (memory) await tx.update(PlanRunEntity, { id }, { memory: afterRestore(memory) });
}
