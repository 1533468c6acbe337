import { createContext, useContext, useEffect, useMemo } from 'react';
import { useApi } from './queries';
import { wordErrorsFor } from './refusals';
import { type Quantity, type Units, unitsOf } from './units';

type Maybe<T> = T | null | undefined;
export type Format = ReturnType<typeof createFormat>;

const UNKNOWN = '–';
const AGES = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** True on pages without a login, which cannot read settings. */
export const Anonymous = createContext(false);

function number(n: Maybe<number>, digits = 0): string {
  if (n == null || !Number.isFinite(n)) return UNKNOWN;
  // `|| 0` keeps a rounded -0 from showing its sign.
  return (Number(n.toFixed(digits)) || 0).toLocaleString(undefined, { maximumFractionDigits: digits });
}

function count(n: Maybe<number>, noun: string): string {
  return `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
}

function duration(seconds: Maybe<number>): string {
  if (seconds == null) return UNKNOWN;
  if (seconds < 60) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours === 0) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

function ago(iso: Maybe<string>): string {
  if (!iso) return UNKNOWN;
  const seconds = (Date.parse(iso) - Date.now()) / 1000;
  const age = AGES.find(([, size]) => Math.abs(seconds) >= size);
  return age ? new Intl.RelativeTimeFormat('en').format(Math.trunc(seconds / age[1]), age[0]) : 'just now';
}

function createFormat(units: Units, timezone: string, homeCurrency: string | undefined) {
  const unit = (quantity: Quantity) => units[quantity];
  const measure = (quantity: Quantity) => (n: Maybe<number>) => {
    const { label, digits, fromSi } = unit(quantity);
    if (n == null || !Number.isFinite(fromSi(n))) return UNKNOWN;
    return `${number(fromSi(n), digits)}${quantity === 'percent' ? '' : ' '}${label}`;
  };
  const moment = (options: Intl.DateTimeFormatOptions) => {
    const zoned = new Intl.DateTimeFormat(undefined, { ...options, timeZone: timezone });
    // A bare date names a calendar day, which no zone may shift.
    const calendar = new Intl.DateTimeFormat(undefined, { ...options, timeZone: 'UTC' });
    return (iso: Maybe<string>) =>
      !iso || Number.isNaN(Date.parse(iso))
        ? UNKNOWN
        : (iso.length <= 10 ? calendar : zoned).format(new Date(iso));
  };
  const money = (amount: Maybe<number>, currency?: string | null, maximumFractionDigits?: number) => {
    if (amount == null) return UNKNOWN;
    const code = currency ?? homeCurrency;
    if (!code || !/^[a-z]{3}$/i.test(code)) return `${number(amount, 2)} ${code ?? ''}`.trim();
    return amount.toLocaleString(undefined, { style: 'currency', currency: code, maximumFractionDigits });
  };
  return {
    distance: measure('distance'),
    speed: measure('speed'),
    temperature: measure('temperature'),
    pressure: measure('pressure'),
    energy: measure('energy'),
    power: measure('power'),
    efficiency: measure('efficiency'),
    percent: measure('percent'),
    elevation: measure('elevation'),
    costs: (costs: Maybe<readonly { currency: string | null; amount: number | null }[]>) =>
      costs?.map(({ amount, currency }) => money(amount, currency)).join(' + ') || UNKNOWN,
    date: moment({ dateStyle: 'medium' }),
    time: moment({ timeStyle: 'short' }),
    dateTime: moment({ dateStyle: 'medium', timeStyle: 'short' }),
    dayTime: moment({ weekday: 'short', hour: 'numeric', minute: '2-digit' }),
    weekday: moment({ weekday: 'short' }),
    hour: moment({ hour: 'numeric' }),
    money,
    /** Of one kWh, where fractions of a cent count. */
    price: (amount: Maybe<number>, currency?: string | null) => money(amount, currency, 3),
    duration,
    ago,
    number,
    count,
    unit,
    timezone,
  };
}

export function useFormat(): Format {
  const settings = useApi('settings.get', {}, { enabled: !useContext(Anonymous) }).data;
  const format = useMemo(
    () =>
      createFormat(
        unitsOf(
          settings ?? { units: ['en-US', 'en-GB'].includes(navigator.language) ? 'imperial' : 'metric' },
        ),
        settings?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
        settings?.currency,
      ),
    [settings],
  );
  useEffect(() => wordErrorsFor(format), [format]);
  return format;
}

/** `set_charge_limit` reads “Set charge limit”. */
export function sentence(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}
