import { PRICE_MEMORY, type Price, runningPrice } from '../../../domain/diary/price.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { findRows } from '../../history/index.js';

/** The running mean price of what is in a car's battery, for any time from `from` to `to`. */
export async function batteryPrices(
  db: Sql,
  vehicle_id: number,
  from: Micros,
  to: Micros,
): Promise<(at: Micros) => Price | null> {
  const [start, end] = [formatTimestamp(from), formatTimestamp(to)];
  const memory = { limit: PRICE_MEMORY, order: 'desc' } as const;
  const before = await findRows(db, 'charge', { vehicle_id, started_at: { $lt: start } }, memory);
  const during = await findRows(db, 'charge', { vehicle_id, started_at: { $gte: start, $lt: end } }, {});
  return runningPrice(
    [...before.reverse(), ...during].map((charge) => ({
      ...charge,
      started_at: toMicros(charge.started_at),
    })),
  );
}
