import type { Price } from '../../../domain/diary/price.js';
import {
  type Amounts,
  type Balance,
  balancesOf,
  blocksOf,
  emptyTally,
  entriesOf,
  legsOf,
  post,
  type Span,
  type Tally,
  TRACE_FIELDS,
  Tracer,
} from '../../../domain/ledger/index.js';
import { DAY, HOUR, type Micros } from '../../../domain/time.js';
import { inTimeOrder, scan } from '../../../signals/index.js';
import { retainedFrom } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { sessionsAround } from '../sessions.sql.js';

type Reads = Needs<'db' | 'signalLog'>;

/** How far beyond the asked time a stay is followed, to find the readings on either side of a sleep. */
const MARGIN: Micros = 45 * DAY;

/** Adds one vehicle's energy to the tallies, which are in order and do not overlap. */
export async function tallyVehicle(
  { db, signalLog }: Reads,
  vehicleId: number,
  tallies: Tally[],
  priceAt?: (at: Micros) => Price | null,
): Promise<void> {
  const [first, last] = [tallies[0], tallies.at(-1)];
  if (!first || !last) return;
  const knownFrom = await retainedFrom(db, vehicleId);
  const blocks = blocksOf(await sessionsAround(db, vehicleId, { from: first.from, to: last.to }));
  const reach = { from: Math.max(0, first.from - MARGIN), to: last.to + MARGIN };
  const [earliest, latest] = [blocks[0], blocks.at(-1)];
  const span = {
    from: earliest && earliest.from < first.from ? earliest.from : reach.from,
    to: latest && latest.from >= last.to ? latest.to : reach.to,
  };
  for (const leg of legsOf(blocks, span)) {
    const tracer = new Tracer([leg.before ?? [], leg.blocks].flat().flatMap(({ from, to }) => [from, to]));
    const from = Math.max(leg.from, reach.from, knownFrom);
    const to = Math.min((leg.next ?? leg.to) + HOUR, reach.to);
    if (from < to) {
      const held = await signalLog.read(vehicleId, TRACE_FIELDS, {
        to: from,
        limitPerField: 1,
        newestFirst: true,
      });
      tracer.read(inTimeOrder(held));
      for await (const { samples } of scan(signalLog, vehicleId, TRACE_FIELDS, { from, to }))
        tracer.read(samples);
    }
    for (const entry of entriesOf(leg, tracer.trace, knownFrom))
      post(tallies, entry, priceAt?.(Math.max(entry.from, first.from)) ?? null);
  }
}

/** What fell within each of a vehicle's spans, which may come in any order but do not overlap. */
export async function amountsIn(needs: Reads, vehicleId: number, spans: readonly Span[]): Promise<Amounts[]> {
  const tallies = spans.map(emptyTally);
  await tallyVehicle(
    needs,
    vehicleId,
    tallies.toSorted((a, b) => a.from - b.from || a.to - b.to),
  );
  return tallies.map(({ amounts }) => amounts);
}

/** The ledger of each stay, in the order given. What a stay lost is the negative of `stored_change_wh`. */
export async function splitStays(
  needs: Reads,
  vehicleId: number,
  stays: readonly Span[],
): Promise<Balance[]> {
  return (await amountsIn(needs, vehicleId, stays)).flatMap((amounts) => balancesOf([amounts]));
}
