import { badRequest } from '../../../domain/errors.js';
import { type Demand, demandOf, durationOf, energyOf, planCharge } from '../../../domain/planning/index.js';
import { asNumber, levelOf } from '../../../domain/signals/readings.js';
import { DAY, formatTimestamp, SECOND, toMicros } from '../../../domain/time.js';
import type { Needs } from '../needs.js';
import { windowFeeOf } from './fee.js';
import { liveValues, type ModelNeeds, modelOf } from './model.js';
import type { ChargePreview, PreviewInput } from './schema.js';

export type PreviewNeeds = ModelNeeds & Needs<'settings' | 'pricesAt'>;

/** A plan for one day of the week looks a week ahead. */
const MOST_DAYS = 8;
const USUAL_LIMIT = 80;

async function demandFor(needs: ModelNeeds, input: PreviewInput): Promise<Demand> {
  const { vehicle_id, energy_wh, power_w, target_level } = input;
  if (energy_wh !== undefined && target_level !== undefined)
    throw badRequest('Give energy_wh or target_level, not both.');
  if (vehicle_id === undefined) {
    if (energy_wh === undefined || power_w === undefined)
      throw badRequest('Give energy_wh and power_w, or a vehicle_id to learn them from.');
    return [{ energyWh: energy_wh, powerW: power_w }];
  }
  const learned = await modelOf(needs, vehicle_id, input.geofence_id);
  const model = { ...learned, powerW: power_w ?? learned.powerW };
  const live = await liveValues(needs, vehicle_id);
  const level = levelOf(live);
  if (level === null) {
    if (energy_wh === undefined)
      throw badRequest('The car has not reported its battery level yet. Give energy_wh.');
    return [{ energyWh: energy_wh, powerW: model.powerW }];
  }
  const target =
    energy_wh === undefined
      ? (target_level ?? asNumber(live.ChargeLimitSoc) ?? USUAL_LIMIT)
      : level + (100 * energy_wh * model.efficiency) / model.capacityWh;
  return demandOf(model, level, target);
}

/** Finer than cents, so that close plans can be told apart. */
const money = (amount: number): number => Number(amount.toFixed(6));

export async function preview(
  needs: PreviewNeeds,
  userId: number,
  input: PreviewInput,
): Promise<ChargePreview> {
  const from = input.from ? toMicros(input.from) : needs.clock.now();
  const readyBy = toMicros(input.ready_by);
  const start = input.from ? 'from' : 'now';
  if (readyBy <= from) throw badRequest(`ready_by must be after ${start}.`);
  if (readyBy - from > MOST_DAYS * DAY)
    throw badRequest(`ready_by must be within ${MOST_DAYS} days of ${start}.`);
  const demand = await demandFor(needs, input);
  const duration = durationOf(demand);
  if (duration > MOST_DAYS * DAY)
    throw badRequest(`That charge would take over ${MOST_DAYS} days. Energy is in Wh, and power in W.`);

  const { currency, periods } = await needs.pricesAt(
    input.geofence_id,
    from,
    Math.max(readyBy, from + duration),
  );
  const windowFee = input.window_fee ?? windowFeeOf(await needs.settings.of(userId));
  const plan = planCharge({
    prices: periods,
    demand,
    from,
    readyBy,
    margin: input.margin_s * SECOND,
    windowFee,
  });
  return {
    windows: plan.windows.map((window) => ({
      start: formatTimestamp(window.from),
      end: formatTimestamp(window.to),
    })),
    energy_wh: Math.round(energyOf(demand)),
    cost: plan.cost === null ? null : money(plan.cost),
    cost_if_immediate: plan.costIfImmediate === null ? null : money(plan.costIfImmediate),
    fees: money(plan.fees),
    currency,
    reachable: plan.reachable,
  };
}
