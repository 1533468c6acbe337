import { defineError } from '../../../domain/errors.js';
import { defined } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import type { PriceFeedRow } from '../entities.js';
import { SOURCES } from '../sources/index.js';
import { SOURCE_NAMES } from '../sources/source.js';
import type { PriceFeedInput, PriceSourceInfo } from './schema.js';

/** Which prices a feed holds. */
export type Choice = Pick<PriceFeedRow, 'source' | 'currency' | 'options'>;

const hasPrices = defineError(
  'PRICE_FEED_HAS_PRICES',
  409,
  'A feed that has prices keeps its source, area, product, site and currency.',
);

const PUSH = { label: 'Your own prices', areas: null, needs: [], currencies: null, retail: false };

export function sourceInfo(name: Choice['source']): PriceSourceInfo {
  const { label, areas, needs, currencies, retail } = name === 'push' ? PUSH : SOURCES[name];
  return {
    name,
    label,
    areas: areas && [...areas],
    needs: [...needs],
    currencies: currencies && [...currencies],
    retail,
  };
}

export const listSources = (): PriceSourceInfo[] => [...SOURCE_NAMES, 'push' as const].map(sourceInfo);

/** The choice after an edit. What belonged to another source is not carried over. */
export function choose(old: Choice, edit: Partial<PriceFeedInput>): Choice {
  const { source = old.source, currency = old.currency } = edit;
  const { area, product, site } = { ...(source === old.source && old.options), ...defined(edit) };
  const { label, areas, needs, currencies } = sourceInfo(source);
  const takes = {
    area: areas !== null,
    product: needs.includes('product'),
    site: needs.includes('token'),
    token: needs.includes('token'),
  };
  for (const [field, taken] of Object.entries(takes))
    if (!taken && edit[field as keyof typeof takes]) throw badField(field, `The source ${source} takes none`);
  if (areas && !areas.includes(area ?? '')) throw badField('area', `Expected one of ${areas.join(', ')}`);
  if (takes.product && !product) throw badField('product', `${label} needs one`);
  if (currencies && !currencies.includes(currency))
    throw badField('currency', `${label} has prices in ${currencies.join(', ')} only`);
  return {
    source,
    currency,
    options: defined({ area: area ?? undefined, product: product ?? undefined, site: site ?? undefined }),
  };
}

export function assertToken(source: Choice['source'], token: string | null | undefined): void {
  const { label, needs } = sourceInfo(source);
  if (needs.includes('token') && !token) throw badField('token', `${label} needs one`);
}

/** The name of the first thing that differs. */
export function difference(a: Choice, b: Choice): string | undefined {
  return (
    (['source', 'currency'] as const).find((name) => a[name] !== b[name]) ??
    (['area', 'product', 'site'] as const).find((name) => a.options[name] !== b.options[name])
  );
}

/** Other prices would be mixed with the stored ones, or wipe them and the costs that rest on them. */
export function assertMayChoose(feed: PriceFeedRow, choice: Choice): void {
  const changed = difference(feed, choice);
  if (changed && feed.first_price_at)
    throw hasPrices(`This feed has prices, so its ${changed} cannot change. Create another feed instead.`);
}
