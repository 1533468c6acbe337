import { asNumber } from '../../../domain/signals/readings.js';
import type { Sample } from '../../../domain/signals/types.js';
import { Thinner } from '../../../domain/thinning.js';
import {
  endingBy,
  listOrder,
  type PageContext,
  type PageInput,
  readPage,
  slicePage,
} from '../../../platform/procedure/index.js';
import { type SignalLog, scan, type TimeRange } from '../../../signals/index.js';

interface HistoryQuery extends TimeRange, PageInput {
  vehicleId: number;
  field: string;
  limit: number;
  points?: number | undefined;
}

const SKIPPED_AT_ONCE = 10_000;
const ORDER = listOrder('signal history', { ts: 'int desc' });

/** Newest first: a page of samples, or with `points` the whole range thinned. */
export async function signalHistory(
  log: SignalLog,
  ctx: PageContext,
  query: HistoryQuery,
): Promise<Sample[]> {
  const { vehicleId, field, from, to, points } = query;
  if (points) return slicePage(ctx, ORDER, { ...query, limit: undefined }, await thinned(log, query, points));
  return readPage(ctx, ORDER, query, {
    async rows({ after, limit = 0, offset }) {
      let end = endingBy(to, after?.ts);
      // In steps, so that a large offset takes no more memory than a page.
      for (let left = offset; left > 0; left -= SKIPPED_AT_ONCE) {
        const step = Math.min(left, SKIPPED_AT_ONCE);
        end = (await read(log, { ...query, to: end }, step, true))[step - 1]?.ts;
        if (end === undefined) return [];
      }
      return read(log, { ...query, to: end }, limit, true);
    },
    async count() {
      let total = 0;
      for await (const { samples } of scan(log, vehicleId, [field], { from, to })) total += samples.length;
      return total;
    },
  });
}

async function read(
  log: SignalLog,
  { vehicleId, field, from, to }: HistoryQuery,
  limitPerField: number,
  newestFirst: boolean,
): Promise<Sample[]> {
  return (await log.read(vehicleId, [field], { from, to, limitPerField, newestFirst })).get(field) ?? [];
}

async function thinned(log: SignalLog, query: HistoryQuery, points: number): Promise<Sample[]> {
  const { vehicleId, field } = query;
  const [[first], [last]] = await Promise.all([read(log, query, 1, false), read(log, query, 1, true)]);
  if (!first || !last) return [];
  const thinner = new Thinner<Sample>(points, { first: first.ts, last: last.ts }, ({ value }) =>
    asNumber(value),
  );
  for await (const { samples } of scan(log, vehicleId, [field], { from: first.ts, to: last.ts + 1 })) {
    for (const sample of samples) thinner.add(sample);
  }
  return thinner.result();
}
