import { isDeepStrictEqual } from 'node:util';
import {
  type Decision,
  intend,
  modelAt,
  type Problem,
  type Situation,
  untold,
} from '../../../domain/planning/control/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { displayName, VehicleEntity } from '../../../signals/index.js';
import { ChargePlanEntity, PlanRunEntity, type PlanRunRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { columnsOf, type OpenRun } from './runs.js';

const TITLES: Partial<Record<Problem['code'], string>> = {
  not_started: 'is not charging',
  at_risk: 'will not be ready in time',
  stopped: 'stopped charging',
  not_undone: "still has its charge plan's settings",
};

async function tell(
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

function measuresOf(
  row: OpenRun,
  situation: Situation,
  { run, step }: Decision,
): Partial<Pick<OpenRun, 'start_level' | 'end_level' | 'power_w'>> {
  const { task, car } = situation;
  if (row.ended_at !== null || step?.kind === 'read' || car.level === null) return {};
  // A car that is seen to have left may have driven since.
  if (!task) return { end_level: Math.max(row.end_level ?? 0, car.level) };
  const power_w = modelAt({ ...situation, task }, run).powerW;
  return { start_level: row.start_level ?? car.level, end_level: car.level, power_w };
}

/** The intent, the notices and the mark that they were given commit together, before anything is sent. */
export async function storeDecision(
  needs: Needs<'db' | 'outbox' | 'live' | 'addSolar'>,
  row: OpenRun,
  situation: Situation,
  decision: Decision,
  recipient: number | null,
): Promise<OpenRun> {
  const { run, step, lookAgainAt, solarFlow } = decision;
  const asked = situation.task?.asked;
  const finished = lookAgainAt === null;
  // The step may yet solve them.
  const news = step ? [] : untold(run, decision.problems);
  const told = [...run.told, ...news.map(({ code }) => code)];
  const memory = { ...(step ? intend(run, step) : run), told };
  const columns = { ...columnsOf(memory), ...measuresOf(row, situation, decision) };
  const stored = { ...row, ...columns };
  if (!finished && !asked && isDeepStrictEqual({ ...row }, stored)) return stored;

  await needs.db.transaction(async (tx) => {
    await tx.update(PlanRunEntity, { id: row.id }, finished ? { ...columns, memory: null } : columns);
    if (solarFlow) await needs.addSolar(tx, row.vehicle_id, solarFlow);
    if (asked && row.charge_plan_id !== null)
      await tx.update(ChargePlanEntity, { id: row.charge_plan_id, override: asked }, { override: null });
    if (recipient !== null) for (const problem of news) await tell(needs, tx, recipient, row, problem);
  });
  return stored;
}
