import { AppError } from '../../../domain/errors.js';
import { groupBy } from '../../../domain/group-by.js';
import { extent, without } from '../../../domain/tariffs/market.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { SolarFlowEntity } from '../../costs/index.js';
import { ChargePlanEntity } from '../../plans/index.js';
import { ALL_TIME, readPrices } from '../../prices/index.js';
import type { Needs } from '../needs.js';
import { type Addition, PLAN_FIELDS } from './account-schema.js';
import { type Names, nameOf } from './names.js';
import type { Entry } from './settings-schema.js';

// An account's feed prices, solar energy and charge plans.

type Line<Kind> = Extract<Addition, { kind: Kind }>;

/** Forecasts stay out: they would be stale on arrival. */
export async function priceLines(
  db: Sql,
  feed: string,
  feedId: number,
): Promise<Omit<Line<'price'>, 'kind'>[]> {
  return (await readPrices(db, feedId, ALL_TIME))
    .filter(({ forecast }) => !forecast)
    .map(({ from, to, perKwh }) => ({
      feed,
      start: formatTimestamp(from),
      end: formatTimestamp(to),
      price_per_kwh: perKwh,
    }));
}

/** A plan at somebody else's place, or at a deleted one, stays out. */
export async function chargingTables(
  db: Sql,
  vehicle_id: number,
  names: Names,
): Promise<[kind: string, rows: object[], columns: string[]][]> {
  const flows = await db.em().find(SolarFlowEntity, { vehicle_id }, { orderBy: { starts_at: 'asc' } });
  const geofence_id = [...names.geofences.values()];
  const plans = await db.em().find(ChargePlanEntity, { vehicle_id, geofence_id }, { orderBy: { id: 'asc' } });
  const named = plans.map((plan) => ({ ...plan, geofence: nameOf(names, 'geofences', plan.geofence_id) }));
  return [
    ['solar', flows, ['starts_at', 'ends_at', 'energy_wh']],
    ['charge_plan', named, ['geofence', ...Object.keys(PLAN_FIELDS)]],
  ];
}

/** The reason, if the work was refused. */
async function refusalOf(work: Promise<unknown>): Promise<string | null> {
  try {
    await work;
    return null;
  } catch (error) {
    if (!(error instanceof AppError) || error.status >= 500) throw error;
    return error.message;
  }
}

const CHOICE = ['source', 'currency', 'area', 'product', 'site'] as const;

/** Fills the holes of the feeds that the file's settings describe. Returns remarks. */
export async function restorePrices(
  { db, priceFeeds }: Needs<'db' | 'priceFeeds'>,
  lines: Line<'price'>[],
  entries: Entry<'price_feeds'>[],
  names: Names,
): Promise<string[]> {
  const remarks: string[] = [];
  for (const [name, rows] of groupBy(lines, ({ feed }) => feed)) {
    const [id, entry] = [names.price_feeds.get(name), entries.find((one) => one.name === name)];
    const feed = id && (await priceFeeds.get(id));
    const leftOut = `The prices of "${name}" were left out.`;
    if (!feed || !entry || CHOICE.some((field) => feed[field] !== (entry[field] ?? null))) {
      remarks.push(`${leftOut} You have no feed of that name, source and currency here.`);
      continue;
    }
    const given = rows
      .map(({ start, end, price_per_kwh }) => ({ from: toMicros(start), to: toMicros(end), price_per_kwh }))
      .sort((a, b) => a.from - b.from);
    const known = (await readPrices(db, feed.id, extent(given) ?? ALL_TIME)).filter(
      ({ forecast }) => !forecast,
    );
    const fresh = without(given, known).map(({ from, to, price_per_kwh }) => ({
      start: formatTimestamp(from),
      end: formatTimestamp(to),
      price_per_kwh,
    }));
    const refusal = await refusalOf(priceFeeds.putPrices(feed.id, fresh));
    if (refusal) remarks.push(`${leftOut} ${refusal}`);
  }
  return remarks;
}

/** A file must never be enough to make a car act, so plans arrive switched off. Returns remarks. */
export async function restoreCharging(
  { db, chargePlans, restoreSolar }: Needs<'db' | 'chargePlans' | 'restoreSolar'>,
  caller: Caller,
  vehicle_id: number,
  lines: Addition[],
  names: Names,
): Promise<string[]> {
  const flows = lines.filter((line) => line.kind === 'solar');
  await restoreSolar(
    vehicle_id,
    flows.map((flow) => ({ from: toMicros(flow.starts_at), to: toMicros(flow.ends_at), wh: flow.energy_wh })),
  );
  const remarks: string[] = [];
  for (const { kind: _, vin, geofence, ...plan } of lines.filter((line) => line.kind === 'charge_plan')) {
    const geofence_id = names.geofences.get(geofence);
    if (geofence_id && (await db.em().count(ChargePlanEntity, { vehicle_id, geofence_id }))) continue;
    const refusal = geofence_id
      ? await refusalOf(chargePlans.create(caller, { ...plan, vehicle_id, geofence_id, enabled: false }))
      : 'You have no geofence of that name here.';
    const outcome = refusal ? `was left out. ${refusal}` : 'is switched off. Check it, then switch it on.';
    remarks.push(`The charge plan of ${vin} at "${geofence}" ${outcome}`);
  }
  return remarks;
}
