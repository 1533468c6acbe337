import { localClock } from '../../../domain/calendar.js';
import { AppError } from '../../../domain/errors.js';
import {
  carZoneOf,
  costOf,
  type Outcome,
  type Run,
  type Situation,
  type Step,
  seemsAwake,
  WEEKDAYS,
} from '../../../domain/planning/control/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { CommandEntity, mayHaveRun } from '../../connection/index.js';
import type { Needs } from '../needs.js';
import type { OpenRun } from './runs.js';

type SendNeeds = Needs<'db' | 'log' | 'installId' | 'commands' | 'tesla' | 'poller'>;
type Command = { command: string; params?: object };

const REFUSALS: Record<string, Outcome['result']> = {
  COMMAND_REFUSED: 'refused',
  COMMAND_NOT_IN_FIRMWARE: 'impossible',
};

/** The statuses of calls that were turned away before they reached a car. */
const UNBILLED = [401, 403, 429, 503];

const keyOf = ({ installId }: SendNeeds, { id, memory }: OpenRun): string =>
  `plan:${installId}:${id}:${memory.sent}`;

function commandFor(step: Step, run: Run): Command | null {
  switch (step.kind) {
    case 'read':
      return null;
    case 'start':
    case 'stop':
      return { command: `charge_${step.kind}` };
    case 'limit':
      return { command: 'set_charge_limit', params: { percent: step.value } };
    case 'amps':
      return { command: 'set_charging_amps', params: { charging_amps: step.value } };
    case 'unschedule':
      return { command: 'remove_charge_schedule', params: { id: step.id } };
    case 'schedule': {
      const zone = carZoneOf(run);
      const start = localClock(step.slot.from, zone);
      const params = {
        id: step.id,
        one_time: true,
        days_of_week: WEEKDAYS[start.weekday - 1],
        start_time: start.minuteOfDay,
        ...(step.slot.to !== null && { end_time: localClock(step.slot.to, zone).minuteOfDay }),
        // Where the car stands, since the centre of a wide place may be too far for it to count.
        lat: run.spot.latitude,
        lon: run.spot.longitude,
      };
      return { command: 'add_charge_schedule', params };
    }
  }
}

function outcomeOf({ log }: SendNeeds, thrown: unknown): Outcome {
  if (!(thrown instanceof AppError)) {
    log.error({ err: thrown }, "A charge plan's command failed");
    return { result: 'unknown', error: 'The server failed while sending a command.' };
  }
  return {
    result: mayHaveRun(thrown) ? 'unknown' : (REFUSALS[thrown.code] ?? 'failed'),
    error: thrown.message,
  };
}

/** Sends a run's pending step. It never throws. */
export async function send(
  needs: SendNeeds,
  situation: Situation,
  row: OpenRun,
  step: Step,
  caller: Caller,
): Promise<Outcome & { feeUsd: number }> {
  const { commands, tesla, poller } = needs;
  const { vehicle_id: vehicleId, charge_plan_id } = row;
  const actorId = caller.userId;
  const command = commandFor(step, row.memory);
  let feeUsd = 0;
  try {
    const awake = seemsAwake(situation) || (await tesla.vehicleState(vehicleId, { actorId })) === 'online';
    feeUsd = costOf(step.kind, situation.budget, awake);
    if (command) {
      const source = charge_plan_id === null ? 'charge_plan' : `charge_plan:${charge_plan_id}`;
      await commands.send({
        ...command,
        caller,
        vehicleId,
        source,
        wake: true,
        idempotencyKey: keyOf(needs, row),
      });
    } else {
      if (!awake) await tesla.wake(vehicleId, { wait: true, actorId });
      await poller.pollNow(vehicleId, actorId);
    }
    return { result: 'done', feeUsd };
  } catch (thrown) {
    const outcome = outcomeOf(needs, thrown);
    const unsent =
      outcome.result === 'impossible' || (thrown instanceof AppError && UNBILLED.includes(thrown.status));
    return { ...outcome, feeUsd: unsent ? 0 : feeUsd };
  }
}

/** How a step went whose sender stopped before it could say. Null if it never left. It is not sent again. */
export async function recall(needs: SendNeeds, row: OpenRun): Promise<Outcome | null> {
  const where = { vehicle_id: row.vehicle_id, idempotency_key: keyOf(needs, row) };
  const command = await needs.db.em().findOne(CommandEntity, where);
  if (!command) return null;
  const { status, error } = command;
  if (status === 'succeeded' || status === 'already_done') return { result: 'done' };
  return { result: status === 'pending' ? 'unknown' : status, error: error?.message };
}
