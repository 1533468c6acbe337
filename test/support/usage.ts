import type { App } from '../../src/cli/serving.js';
import { type Kind, usdOf } from '../../src/features/connection/usage/bill.js';
import { countMonth } from '../../src/features/connection/usage/usage.sql.js';

/** What this month's signals or calls of one kind come to. */
export async function billed({ db, usage }: App['services'], kind: Kind) {
  await usage.flush();
  const counts = (await countMonth(db, await usage.month())).filter((one) => one.kind === kind);
  return { count: counts[0]?.count ?? 0, usd: usdOf(counts) };
}
