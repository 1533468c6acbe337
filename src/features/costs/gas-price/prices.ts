import { badRequest, defineError, messageOf } from '../../../domain/errors.js';
import { LITRES } from '../../../domain/fuel.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import { fetchWeeks } from './eia.js';
import type { GasPrice, GasPriceChange, GasPriceStatus } from './schema.js';

const notConfigured = defineError('GAS_PRICE_NOT_CONFIGURED', 409, 'No gas price source is set up.');
const sourceFailed = defineError('GAS_PRICE_SOURCE_FAILED', 502, 'The gas price source failed.');

type Setup = Pick<GasPriceStatus, 'enabled' | 'source' | 'litres_per_100km' | 'last_poll' | 'last_error'>;

export async function setupOf({ db }: Platform): Promise<Setup> {
  const [setup] = (await db.query(
    'select enabled, source, litres_per_100km, last_poll, last_error from gas_price_config',
  )) as [Setup];
  return setup;
}

/** The chosen source's prices, newest first. */
export async function priceHistory({ db }: Platform, limit: number, offset = 0): Promise<GasPrice[]> {
  const rows = await db.query<Omit<GasPrice, 'price_per_litre'>>(
    `select price, unit, currency, source, recorded_at from gas_prices
     where source = (select source from gas_price_config) order by recorded_at desc limit $1 offset $2`,
    [limit, offset],
  );
  return rows.map((row) => ({ ...row, price_per_litre: row.price / LITRES[row.unit] }));
}

export async function statusOf(platform: Platform): Promise<GasPriceStatus> {
  const [latest] = await priceHistory(platform, 1);
  return {
    ...(await setupOf(platform)),
    api_key_set: Boolean(platform.config.EIA_API_KEY),
    current_price: latest?.price ?? null,
    price_per_litre: latest?.price_per_litre ?? null,
    unit: latest?.unit ?? null,
    currency: latest?.currency ?? null,
  };
}

export async function configure({ db, clock }: Platform, change: GasPriceChange): Promise<void> {
  const { price, unit, currency, recorded_at } = change;
  const typed = [price, unit, currency, recorded_at].some((value) => value !== undefined);
  const missing = (['price', 'unit', 'currency'] as const).filter((field) => change[field] === undefined);
  if (typed && missing.length > 0) throw badRequest(`A typed price also needs ${missing.join(' and ')}.`);
  if (typed && change.source === 'eia') throw badRequest('source must be manual when a price is given.');
  const at = recorded_at ? toMicros(recorded_at) : clock.now();
  if (at > clock.now()) throw badRequest('recorded_at must not be in the future.');
  await db.transaction(async (tx) => {
    await tx.query(
      `update gas_price_config set enabled = coalesce($1, enabled), source = coalesce($2, source),
         litres_per_100km = coalesce($3, litres_per_100km)`,
      [change.enabled ?? null, typed ? 'manual' : (change.source ?? null), change.litres_per_100km ?? null],
    );
    if (!typed) return;
    await tx.query(
      `insert into gas_prices (source, recorded_at, price, unit, currency) values ('manual', $1, $2, $3, $4)
       on conflict (source, recorded_at) do update set price = $2, unit = $3, currency = $4`,
      [formatTimestamp(at), price, unit, currency],
    );
  });
}

async function pollEia({ db, config, clock }: Platform, signal?: AbortSignal): Promise<void> {
  if (!config.EIA_API_KEY)
    throw notConfigured('Set EIA_API_KEY, or type a price with PUT /gas-price/config.');
  const weeks = await fetchWeeks(config, config.EIA_API_KEY, signal).catch(async (error: unknown) => {
    await db.query('update gas_price_config set last_error = $1', [messageOf(error)]);
    throw sourceFailed(`${messageOf(error)} The last price stands.`);
  });
  await db.query(
    `with stored as (
       insert into gas_prices (source, recorded_at, price, unit, currency)
       select distinct on (period) 'eia', period at time zone 'UTC', value, 'gallon', 'USD'
       from unnest($1::timestamp[], $2::float8[]) as weeks (period, value)
       on conflict (source, recorded_at) do update set price = excluded.price
       where gas_prices.price <> excluded.price)
     update gas_price_config set last_poll = $3, last_error = null`,
    [weeks.map((week) => week.period), weeks.map((week) => week.value), formatTimestamp(clock.now())],
  );
}

/** A typed price has nothing to poll, and is returned as it is. */
export async function pollNow(platform: Platform): Promise<GasPrice> {
  if ((await setupOf(platform)).source === 'eia') await pollEia(platform);
  const [latest] = await priceHistory(platform, 1);
  if (!latest) throw notConfigured('Type a price with PUT /gas-price/config.');
  return latest;
}

export async function pollGasPriceIfDue(platform: Platform, signal?: AbortSignal): Promise<void> {
  if (!platform.config.EIA_API_KEY) return;
  const { enabled, source, last_poll } = await setupOf(platform);
  const due = last_poll === null || platform.clock.now() - toMicros(last_poll) >= DAY;
  if (enabled && source === 'eia' && due) await pollEia(platform, signal);
}
