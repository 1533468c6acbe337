import { LockMode } from '@mikro-orm/postgresql';
import { badRequest, defineError, messageOf } from '../../../domain/errors.js';
import { LITRES } from '../../../domain/fuel.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import {
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { GasPriceConfigEntity, GasPriceEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { fetchWeeks } from './eia.js';
import type { GasPrice, GasPriceChange, GasPriceStatus } from './schema.js';

const notConfigured = defineError('GAS_PRICE_NOT_CONFIGURED', 409, 'No gas price source is set up.');
const sourceFailed = defineError('GAS_PRICE_SOURCE_FAILED', 502, 'The gas price source failed.');

export type GasPriceNeeds = Needs<'db' | 'config' | 'clock'>;

function setupOf(
  sql: Sql,
  lockMode?: LockMode.PESSIMISTIC_WRITE,
): Promise<RowOf<typeof GasPriceConfigEntity>> {
  return sql.em().findOneOrFail(GasPriceConfigEntity, { singleton: true }, { lockMode });
}

export function togglePolling(db: Sql): Promise<{ enabled: boolean }> {
  return db.transaction(async (tx) => {
    const enabled = !(await setupOf(tx, LockMode.PESSIMISTIC_WRITE)).enabled;
    await tx.update(GasPriceConfigEntity, {}, { enabled });
    return { enabled };
  });
}

/** The chosen source's prices, newest first. */
const ORDER = listOrder('gas prices', { recorded_at: 'time desc' });

export async function priceHistory(
  db: Sql,
  query: PageInput & Period,
  ctx: PageContext = {},
): Promise<GasPrice[]> {
  const { source } = await setupOf(db);
  const where = { source, recorded_at: within(query) };
  const rows = await findPage(ctx, ORDER, query, { db, entity: GasPriceEntity, where });
  return rows.map((row) => ({ ...row, price_per_litre: row.price / LITRES[row.unit] }));
}

export async function statusOf({ db, config }: GasPriceNeeds): Promise<GasPriceStatus> {
  const [latest] = await priceHistory(db, { limit: 1 });
  return {
    ...(await setupOf(db)),
    api_key_set: Boolean(config.EIA_API_KEY),
    current_price: latest?.price ?? null,
    price_per_litre: latest?.price_per_litre ?? null,
    unit: latest?.unit ?? null,
    currency: latest?.currency ?? null,
  };
}

export async function configure({ db, clock }: GasPriceNeeds, change: GasPriceChange): Promise<void> {
  const { enabled, litres_per_100km, price, unit, currency, recorded_at } = change;
  const typed = [price, unit, currency, recorded_at].some((value) => value !== undefined);
  const missing = (['price', 'unit', 'currency'] as const).filter((field) => change[field] === undefined);
  if (typed && missing.length > 0) throw badRequest(`A typed price also needs ${missing.join(' and ')}.`);
  if (typed && change.source === 'eia') throw badRequest('source must be manual when a price is given.');
  const at = recorded_at ? toMicros(recorded_at) : clock.now();
  if (at > clock.now()) throw badRequest('recorded_at must not be in the future.');
  await db.transaction(async (tx) => {
    await tx.update(
      GasPriceConfigEntity,
      {},
      { enabled, litres_per_100km, source: typed ? 'manual' : change.source },
    );
    if (typed)
      await tx.em().upsert(GasPriceEntity, {
        source: 'manual',
        recorded_at: formatTimestamp(at),
        price,
        unit,
        currency,
      });
  });
}

async function pollEia({ db, config, clock }: GasPriceNeeds, signal?: AbortSignal): Promise<void> {
  if (!config.EIA_API_KEY)
    throw notConfigured('Set EIA_API_KEY, or type a price with PUT /gas-price/config.');
  const weeks = await fetchWeeks(config, config.EIA_API_KEY, signal).catch(async (error: unknown) => {
    await db.update(GasPriceConfigEntity, {}, { last_error: messageOf(error) });
    throw sourceFailed(`${messageOf(error)} The last price stands.`);
  });
  const prices = new Map(weeks.map(({ period, value }) => [`${period}T00:00:00.000Z`, value]));
  const eia = { source: 'eia', unit: 'gallon', currency: 'USD' } as const;
  await db.transaction(async (tx) => {
    for (const { recorded_at, price } of await tx.em().find(GasPriceEntity, { source: 'eia' }))
      if (prices.get(recorded_at) === price) prices.delete(recorded_at);
    await tx.em().upsertMany(
      GasPriceEntity,
      [...prices].map(([recorded_at, price]) => ({ ...eia, recorded_at, price })),
    );
    await tx.update(GasPriceConfigEntity, {}, { last_poll: formatTimestamp(clock.now()), last_error: null });
  });
}

/** A typed price has nothing to poll, and is returned as it is. */
export async function pollNow(needs: GasPriceNeeds): Promise<GasPrice & { updated_at: string }> {
  if ((await setupOf(needs.db)).source === 'eia') await pollEia(needs);
  const [latest] = await priceHistory(needs.db, { limit: 1 });
  if (!latest) throw notConfigured('Type a price with PUT /gas-price/config.');
  return { ...latest, updated_at: formatTimestamp(needs.clock.now()) };
}

export async function pollGasPriceIfDue(needs: GasPriceNeeds, signal?: AbortSignal): Promise<void> {
  if (!needs.config.EIA_API_KEY) return;
  const { enabled, source, last_poll } = await setupOf(needs.db);
  const due = last_poll === null || needs.clock.now() - toMicros(last_poll) >= DAY;
  if (enabled && source === 'eia' && due) await pollEia(needs, signal);
}
