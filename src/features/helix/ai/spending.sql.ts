import { defineError } from '../../../domain/errors.js';
import { DAY, SECOND } from '../../../domain/time.js';
import type { Needs } from '../needs.js';

const budgetSpent = defineError(
  'AI_BUDGET_SPENT',
  429,
  "What is left of today's AI budget does not cover this request. It renews at midnight UTC.",
);

export interface Tokens {
  input: number;
  output: number;
}

/** Replaces a reservation with what was used. Left uncalled, the reservation stands. */
export type Settle = (used: Tokens) => Promise<void>;

/** Takes the most that a call can cost from today's budget, in one statement, or throws 429. */
export async function reserve(
  { config, db, clock }: Needs<'config' | 'db' | 'clock'>,
  most: Tokens,
): Promise<Settle> {
  if (config.AI_DAILY_BUDGET_USD === undefined) return async () => {};
  // Dollars a million tokens are microdollars a token.
  const cost = ({ input, output }: Tokens): number =>
    Math.ceil(input * (config.AI_INPUT_USD_PER_MTOK ?? 0) + output * (config.AI_OUTPUT_USD_PER_MTOK ?? 0));
  const now = clock.now();
  const day = Math.floor(now / DAY);
  const taken = await db.query(
    `insert into ai_usage (day, spent_micro_usd) select $1::int, $2::bigint where $2::bigint <= $3::bigint
     on conflict (day) do update set spent_micro_usd = ai_usage.spent_micro_usd + $2::bigint
       where ai_usage.spent_micro_usd + $2::bigint <= $3::bigint
     returning day`,
    [day, cost(most), Math.round(config.AI_DAILY_BUDGET_USD * 1e6)],
  );
  if (!taken.length)
    throw budgetSpent(undefined, { retryAfterSeconds: Math.ceil(((day + 1) * DAY - now) / SECOND) });
  return async (used) => {
    await db.query('update ai_usage set spent_micro_usd = spent_micro_usd + $2::bigint where day = $1', [
      day,
      cost(used) - cost(most),
    ]);
  };
}
