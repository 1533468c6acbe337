import type { Part, Span } from '../../../domain/diary/layout.js';
import { type Cost, costsOf } from '../../../domain/diary/price.js';
import type { Balance } from '../../../domain/ledger/index.js';
import { formatTimestamp, type Micros, SECOND } from '../../../domain/time.js';
import type { PageContext } from '../../../platform/procedure/index.js';
import { splitStays } from '../ledger/measure.js';
import type { Needs } from '../needs.js';
import { batteryPrices } from './prices.js';
import type { DiaryEntry, DiaryInput } from './schema.js';
import { type Installed, partsOfPage, type Recorded } from './window.js';

export type DiaryNeeds = Needs<'db' | 'signalLog' | 'clock'>;

type DiaryPart = Part<Recorded | Installed>;
type Where = Pick<DiaryEntry, 'place' | 'latitude' | 'longitude'>;

const BLANK = {
  record_id: null,
  place: null,
  start_place: null,
  latitude: null,
  longitude: null,
  distance_m: null,
  start_battery_level: null,
  end_battery_level: null,
  energy_wh: null,
  causes: null,
  inferred: false,
  version: null,
} satisfies Partial<DiaryEntry>;

type Facts = Pick<DiaryEntry, 'kind' | keyof typeof BLANK>;

function whereAt(side: 'start' | 'end', { kind, row }: Recorded): Where {
  if (kind === 'charge') return { place: row.place, latitude: row.latitude, longitude: row.longitude };
  return {
    place: row[`${side}_place`],
    latitude: row[`${side}_latitude`],
    longitude: row[`${side}_longitude`],
  };
}

/** Between records the car is where the last one left it, or else where the next one found it. */
function whereParked(at: Micros, records: Recorded[]): Where | undefined {
  const since = records.reduce((latest, { to }) => (to <= at ? Math.max(latest, to) : latest), -Infinity);
  const until = records.reduce((first, { from }) => (from >= at ? Math.min(first, from) : first), Infinity);
  const known = [
    ...records.filter(({ to }) => to === since).map((record) => whereAt('end', record)),
    ...records.filter(({ from }) => from === until).map((record) => whereAt('start', record)),
  ];
  return known.find(({ place }) => place !== null) ?? known.find(({ latitude }) => latitude !== null);
}

/** A battery that was charged meanwhile, or gained as by a hidden charge, does not tell what was used. */
function lostIn(balance: Balance | undefined): number | null {
  const change = balance?.stored_change_wh ?? null;
  return change === null || change > 0 || balance?.added_wh ? null : Math.abs(change);
}

function stayFacts({ from, to }: Span, records: Recorded[], balance: Balance | undefined): Facts {
  const energy_wh = lostIn(balance);
  return {
    ...BLANK,
    ...whereParked(from, records),
    kind: 'stay',
    start_battery_level: records.find((record) => record.to === from)?.row.end_battery_level ?? null,
    end_battery_level: records.find((record) => record.from === to)?.row.start_battery_level ?? null,
    energy_wh,
    causes: balance && energy_wh !== null ? balance : null,
  };
}

function recordFacts(record: Recorded, continued: boolean, balance: Balance | undefined): Facts {
  const { kind, row } = record;
  const named = {
    ...BLANK,
    ...whereAt('end', record),
    ...(kind === 'charge' ? { inferred: row.inferred } : { start_place: row.start_place }),
    kind,
    record_id: row.id,
  };
  if (continued) return named;
  const facts = {
    ...named,
    start_battery_level: row.start_battery_level,
    end_battery_level: row.end_battery_level,
  };
  if (kind === 'charge') return { ...facts, energy_wh: row.energy_added_wh };
  const energy_wh = kind === 'drive' ? row.energy_used_wh : lostIn(balance);
  return { ...facts, distance_m: row.distance_m, energy_wh };
}

function factsOf(part: DiaryPart, records: Recorded[], balance: Balance | undefined): Facts {
  const { record } = part;
  if (record === null) return stayFacts(part, records, balance);
  if (record.kind !== 'update') return recordFacts(record, part.continued, balance);
  return { ...BLANK, ...whereParked(part.from, records), kind: 'update', version: record.version };
}

function paidFor({ record, continued }: DiaryPart): Cost[] {
  if (record?.kind !== 'charge' || continued) return [];
  const { cost: amount, currency } = record.row;
  return amount === null || currency === null ? [] : [{ currency, amount }];
}

/** Stays and gaps have no energy of their own on record, so the ledger measures them. */
async function balancesOf(
  needs: DiaryNeeds,
  vehicleId: number,
  page: DiaryPart[],
  now: Micros,
): Promise<Map<DiaryPart, Balance | undefined>> {
  const measured = page.filter(
    ({ record, continued }) => record === null || (record.kind === 'gap' && !continued),
  );
  const spans = measured
    .map((part) => part.record ?? part)
    .map(({ from, to }) => ({ from, to: to === Infinity ? Math.max(from, now) + 1 : to }));
  const balances = await splitStays(needs, vehicleId, spans);
  return new Map(measured.map((part, index) => [part, balances[index]]));
}

export async function diaryPage(
  needs: DiaryNeeds,
  ctx: PageContext,
  input: DiaryInput,
): Promise<DiaryEntry[]> {
  const { vehicle_id } = input;
  const now = needs.clock.now();
  const { page, records } = await partsOfPage(ctx, needs.db, input);
  const [newest, oldest] = [page[0], page.at(-1)];
  if (!newest || !oldest) return [];
  const priceAt = await batteryPrices(needs.db, vehicle_id, oldest.from, newest.from);
  const balances = await balancesOf(needs, vehicle_id, page, now);
  return page.map((part) => {
    const { from, to, continued } = part;
    const facts = factsOf(part, records, balances.get(part));
    const costs = facts.kind === 'charge' ? paidFor(part) : costsOf(facts.energy_wh, priceAt(from));
    const only = costs.length === 1 ? costs[0] : undefined;
    return {
      ...facts,
      vehicle_id,
      started_at: formatTimestamp(from),
      ended_at: to === Infinity ? null : formatTimestamp(to),
      duration_s: ((to === Infinity ? Math.max(from, now) : to) - from) / SECOND,
      continued,
      cost: only?.amount ?? null,
      currency: only?.currency ?? null,
      costs,
    };
  });
}
