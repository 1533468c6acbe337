import { asNumber } from '../../../domain/signals/readings.js';
import type { Sample } from '../../../domain/signals/types.js';
import { Thinner } from '../../../domain/thinning.js';
import { type SignalLog, scan, type TimeRange } from '../../../signals/index.js';

interface HistoryQuery extends TimeRange {
  vehicleId: number;
  field: string;
  limit: number;
  points?: number | undefined;
}

/** Newest first: the latest `limit` samples, or with `points` the whole range thinned. */
export async function signalHistory(log: SignalLog, query: HistoryQuery): Promise<Sample[]> {
  const { vehicleId, field, from, to, points } = query;
  const read = async (limitPerField: number, newestFirst: boolean): Promise<Sample[]> =>
    (await log.read(vehicleId, [field], { from, to, limitPerField, newestFirst })).get(field) ?? [];
  if (!points) return read(query.limit, true);

  const [[first], [last]] = await Promise.all([read(1, false), read(1, true)]);
  if (!first || !last) return [];
  const thinner = new Thinner<Sample>(points, { first: first.ts, last: last.ts }, ({ value }) =>
    asNumber(value),
  );
  for await (const { samples } of scan(log, vehicleId, [field], { from: first.ts, to: last.ts + 1 })) {
    for (const sample of samples) thinner.add(sample);
  }
  return thinner.result().reverse();
}
