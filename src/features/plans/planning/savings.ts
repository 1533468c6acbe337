import { sum } from '../../../domain/battery/index.js';
import { localDate, startOfDay } from '../../../domain/calendar.js';
import { groupBy } from '../../../domain/group-by.js';
import { durationOf, type Window } from '../../../domain/planning/index.js';
import { billedEnergy, toCents } from '../../../domain/tariffs/cost.js';
import { clip, energyBetween, type Flow, scaledTo, whOf } from '../../../domain/tariffs/curve.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import { within } from '../../../platform/procedure/index.js';
import { readCurve, solarBetween } from '../../costs/index.js';
import { findRows, type RecordRow, type Scope } from '../../history/index.js';
import { GeofenceEntity } from '../../places/index.js';
import { PlanRunEntity, type PlanRunRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { feesInOwnMoney, windowFeeOf } from './fee.js';
import type { ChargeSavings } from './schema.js';

export type SavingsNeeds = Needs<
  'db' | 'clock' | 'signalLog' | 'settings' | 'geofences' | 'pricesAt' | 'priceEnergy'
>;
type Comparison = Pick<ChargeSavings, 'energy_wh' | 'solar_wh' | 'cost' | 'cost_if_immediate'>;
type Charge = RecordRow<'charge'>;

/** When the energy that a charge is billed for flowed. Null if that energy is unknown. */
async function flowsOfCharge({ signalLog, clock }: SavingsNeeds, charge: Charge): Promise<Flow[] | null> {
  const wh = billedEnergy(charge);
  if (wh === null) return null;
  const from = toMicros(charge.started_at);
  const to = charge.ended_at ? toMicros(charge.ended_at) : clock.now();
  const curve = await readCurve(signalLog, charge.vehicle_id, charge.charger_type, { from, to, wh });
  return curve.length > 0 ? scaledTo(curve, wh) : [{ from, to, wh }];
}

/** Null if anything that it needs is unknown. Both sides take the place's prices, whatever cost was typed in. */
async function compare(
  needs: SavingsNeeds,
  run: PlanRunRow,
  span: Window,
  charges: Charge[],
): Promise<Comparison | null> {
  const place = run.geofence_id && (await needs.db.em().findOne(GeofenceEntity, run.geofence_id));
  if (!place) return null;
  const flows: Flow[] = [];
  for (const charge of charges) {
    const own = await flowsOfCharge(needs, charge);
    if (!own) return null;
    flows.push(...clip(own, span));
  }
  const energy_wh = whOf(flows);
  if (energy_wh === 0) return { energy_wh, solar_wh: 0, cost: 0, cost_if_immediate: 0 };
  const powerW = run.power_w ?? Math.max(...charges.map(({ max_power_w }) => max_power_w ?? 0));
  if (!powerW) return null;

  const solar = (await solarBetween(needs.db, run.vehicle_id, span.from, span.to))
    .flatMap((flow) => clip([flow], span))
    .map((flow) => ({ ...flow, wh: Math.min(flow.wh, energyBetween(flows, flow.from, flow.to)) }));
  const solar_wh = whOf(solar);
  const immediate = {
    from: span.from,
    to: span.from + durationOf([{ energyWh: energy_wh, powerW }]),
    wh: energy_wh,
  };
  const cost_if_immediate = await needs.priceEnergy(place.id, [immediate]);
  const fromGrid = await needs.priceEnergy(place.id, flows);
  const replaced = await needs.priceEnergy(place.id, solar);
  if (cost_if_immediate === null || fromGrid === null || replaced === null) return null;
  const sun = place.solar_cost_per_kwh === null ? replaced : (place.solar_cost_per_kwh * solar_wh) / 1000;
  return { energy_wh, solar_wh, cost: fromGrid - replaced + sun, cost_if_immediate };
}

async function outcomeOf(
  needs: SavingsNeeds,
  run: PlanRunRow,
): Promise<{ currency: string; fees: number; comparison: Comparison | null }> {
  const { vehicle_id, geofence_id, started_at, ended_at } = run;
  const span = { from: toMicros(started_at), to: toMicros(ended_at ?? started_at) };
  const during = {
    vehicle_id,
    started_at: { $lt: ended_at },
    $or: [{ ended_at: null }, { ended_at: { $gt: started_at } }],
  };
  const charges = await findRows(needs.db, 'charge', during, {});
  const settings = await needs.settings.of(run.owner_id ?? (await needs.geofences.ownerOf(vehicle_id)));
  // A place may have changed its currency since.
  const currency =
    charges.find(({ cost_source }) => cost_source === 'geofence')?.currency ??
    (geofence_id
      ? (await needs.pricesAt(geofence_id, span.from, span.from + 1)).currency
      : settings.currency);
  const fees = feesInOwnMoney(run.fees_usd, windowFeeOf(settings));
  return { currency, fees, comparison: await compare(needs, run, span, charges) };
}

/** Of the ended runs that began in the scope's period, or without one in this month. */
export async function savings(needs: SavingsNeeds, scope: Scope): Promise<ChargeSavings[]> {
  const month = startOfDay(`${localDate(needs.clock.now(), scope.zone).slice(0, 7)}-01`, scope.zone);
  const runs = await needs.db.em().find(
    PlanRunEntity,
    {
      vehicle_id: scope.vehicleIds,
      started_at: within(scope.from || scope.to ? scope : { from: formatTimestamp(month) }),
      ended_at: { $ne: null },
    },
    { orderBy: { started_at: 'desc' } },
  );
  const outcomes = [];
  for (const run of runs) outcomes.push(await outcomeOf(needs, run));
  return [...groupBy(outcomes, ({ currency }) => currency)].map(([currency, own]) => {
    const compared = own.flatMap(({ comparison }) => comparison ?? []);
    const total = (field: keyof Comparison): number => sum(compared, (each) => each[field]);
    const cost = toCents(total('cost'));
    const cost_if_immediate = toCents(total('cost_if_immediate'));
    const fees = toCents(sum(own, (each) => each.fees));
    return {
      currency,
      runs: compared.length,
      runs_left_out: own.length - compared.length,
      energy_wh: Math.round(total('energy_wh')),
      solar_wh: Math.round(total('solar_wh')),
      cost,
      cost_if_immediate,
      fees,
      saving: toCents(cost_if_immediate - cost - fees),
    };
  });
}
