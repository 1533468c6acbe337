import type { Input, PriceFeed, PriceSource, PriceSourceName } from '@voltrail/client';
import { type Changes, type Field, type Fields, recordOf, shownWhen, textOf, type Values } from '../../kit';
import { areaOptions } from './areas';

const CHOICES: Record<PriceSourceName, string> = {
  energy_charts: 'Energy-Charts (Europe)',
  nord_pool: 'Nord Pool (northern Europe)',
  octopus: 'Octopus Energy (Britain)',
  tibber: 'Tibber',
  amber: 'Amber (Australia)',
  push: 'I send the prices myself',
};

const TOKEN_PAGES: Partial<Record<PriceSourceName, string>> = {
  tibber: 'developer.tibber.com',
  amber: 'app.amber.com.au/developers',
};

const IN_PERCENT = {
  label: '%',
  digits: 2,
  fromSi: (share: number) => share * 100,
  toSi: (percent: number) => percent / 100,
} satisfies Field['otherUnit'];

/** Which prices are meant. A feed that has some cannot change these. */
function choiceFields({ name, areas, needs, currencies }: PriceSource): Field[] {
  const currency = { name: 'currency', label: 'Currency', required: true };
  const fields: (Field | false | null)[] = [
    areas && { name: 'area', label: 'Area', type: 'select', required: true, options: areaOptions(areas) },
    needs.includes('product') && {
      name: 'product',
      label: 'Product code',
      type: 'text',
      required: true,
      hint: 'Such as AGILE-24-10-01',
    },
    name in TOKEN_PAGES && {
      name: 'site',
      label: 'Home',
      type: 'text',
      hint: 'Leave it empty. If your account has several, the feed will list them',
    },
    currencies
      ? currencies.length > 1 && {
          ...currency,
          type: 'select',
          options: currencies.map((value) => ({ value, label: value })),
        }
      : { ...currency, type: 'currency' },
  ];
  return fields.flatMap((field) => field || []);
}

function tokenFields({ name, needs }: PriceSource, isStored: boolean): Field[] {
  const hint = isStored ? 'Stored. Leave empty to keep it' : `Make one at ${TOKEN_PAGES[name]}`;
  const token = {
    name: 'token',
    label: 'Access token',
    type: 'password',
    required: !isStored,
    hint,
  } as const;
  return needs.includes('token') ? [token] : [];
}

const MARKUP_FIELDS = [
  {
    name: 'surcharge_per_kwh',
    label: 'Surcharge per kWh',
    type: 'number',
    hint: 'Grid fees and levies that the source leaves out, before tax',
  },
  {
    name: 'tax_rate',
    label: 'Tax',
    type: 'number',
    otherUnit: IN_PERCENT,
    min: 0,
    max: 1,
    hint: 'Leave it empty if the prices include it',
  },
] as const satisfies Fields;

export function newFeedFields(sources: PriceSource[]) {
  const options = sources.map(({ name }) => ({ value: name, label: CHOICES[name] }));
  // Each source keeps its own entries, so that an area or a token never passes to the next one chosen.
  const own = sources.flatMap((source) =>
    shownWhen(
      (values) => values.source === source.name,
      [...tokenFields(source, false), ...choiceFields(source)].map(
        (field): Field => ({ ...field, name: `${source.name}.${field.name}`, errorPath: field.name }),
      ),
    ),
  );
  return [
    { name: 'source', label: 'Source', type: 'select', required: true, options },
    ...own,
    ...shownWhen(({ source }) => source !== undefined, [
      ...MARKUP_FIELDS,
      { name: 'name', label: 'Name', type: 'text', hint: 'Empty means the source’s' },
    ] as const),
  ] as const satisfies Fields;
}

/** The owner's currency, for each source that has it. */
export function newFeedValues(sources: PriceSource[], currency: string | undefined): Record<string, unknown> {
  const offering = sources.filter(({ currencies }) => currency && (currencies?.includes(currency) ?? true));
  return Object.fromEntries(offering.map(({ name }) => [name, { currency }]));
}

function typedIn(
  values: unknown,
): Partial<Record<'area' | 'product' | 'site' | 'token' | 'currency', string>> {
  const { area, product, site, token, currency } = recordOf(values);
  return {
    area: textOf(area),
    product: textOf(product),
    site: textOf(site),
    token: textOf(token),
    currency: textOf(currency),
  };
}

export function newFeed(
  values: Values<ReturnType<typeof newFeedFields>>,
  sources: PriceSource[],
): Input<'priceFeeds.create'> {
  const { source, name, surcharge_per_kwh, tax_rate } = values;
  const chosen = sources.find((one) => one.name === source);
  const typed = typedIn(values[source]);
  return {
    ...typed,
    source,
    name: name ?? (source === 'push' || !chosen ? 'My prices' : chosen.label),
    currency: typed.currency ?? chosen?.currencies?.[0] ?? '',
    surcharge_per_kwh,
    tax_rate,
  };
}

export function editFields(feed: PriceFeed, source: PriceSource) {
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    ...tokenFields(source, feed.has_token),
    ...(feed.last_price_at === null ? choiceFields(source) : []),
    ...MARKUP_FIELDS,
  ] as const satisfies Fields;
}

export function feedChange(
  changes: Changes<ReturnType<typeof editFields>>,
): Partial<Input<'priceFeeds.create'>> {
  const { name, site, surcharge_per_kwh, tax_rate } = changes;
  return {
    ...typedIn(changes),
    ...(site === null && { site }),
    name,
    surcharge_per_kwh: surcharge_per_kwh === null ? 0 : surcharge_per_kwh,
    tax_rate: tax_rate === null ? 0 : tax_rate,
  };
}
