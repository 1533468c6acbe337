import { NumberParser } from '@internationalized/number';

const OWN_LOCALE = new Intl.NumberFormat().resolvedOptions().locale;

/** Where the digits and separators stand. Keyboards have one space and one apostrophe, locales several. */
const shapeOf = (text: string) =>
  text
    .replace(/\p{Nd}/gu, '0')
    .replace(/\s/g, ' ')
    .replaceAll('’', "'");

/** A number as the locale writes it. Anything else is undefined, a misplaced group separator included. */
export function parseNumber(typed: string, locale = OWN_LOCALE): number | undefined {
  const grouped = new Intl.NumberFormat(locale, { useGrouping: 'always' });
  const decimal = grouped.formatToParts(0.5).find(({ type }) => type === 'decimal')?.value ?? '.';
  const text = typed.replace(/\p{Cf}/gu, '').trim();
  const [whole = '', fraction = '', ...more] = text.replace(/^[-−+]/, '').split(decimal);
  const digits = whole.replace(/\P{Nd}/gu, '');
  if (more.length > 0 || /\P{Nd}/u.test(fraction) || digits + fraction === '') return undefined;
  // The parser drops a group separator wherever it stands, and would read "1,25" as 125.
  const size = new NumberParser(locale).parse(`${digits}${decimal}${fraction}`);
  if (!(size <= Number.MAX_SAFE_INTEGER)) return undefined;
  if (whole !== digits && shapeOf(whole) !== shapeOf(grouped.format(Math.trunc(size)))) return undefined;
  return /^[-−]/.test(text) ? 0 - size : size;
}

/** What `parseNumber` reads back. */
export function writeNumber(value: number, maximumFractionDigits = 20, locale = OWN_LOCALE): string {
  return value.toLocaleString(locale, { maximumFractionDigits, useGrouping: false, signDisplay: 'negative' });
}
