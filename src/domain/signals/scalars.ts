import { ENUMS, type EnumName, type EnumRow } from './enums.js';

// Each reader gives undefined for a value that is not of its type.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NO_VALUE = /^\s*(invalid|<invalid>|unknown|sna)?\s*$/i;
const ENUM_VALUE = /^\w[\w ./-]{0,63}$/;
const TIME_OF_DAY = /^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?$/;
const EPOCH_LIMIT = 1e14;

const BOOLEANS = new Map<unknown, boolean>([
  ['true', true],
  ['false', false],
  ['1', true],
  ['0', false],
  [1, true],
  [0, false],
]);

/** The spellings with which a car says that it has no reading. */
export function meansNoValue(raw: unknown): boolean {
  return typeof raw === 'string' && raw.length < 16 && NO_VALUE.test(raw);
}

export function readNumber(raw: unknown): number | undefined {
  const value = typeof raw === 'string' && DECIMAL.test(raw.trim()) ? Number(raw) : raw;
  // Adding zero turns -0 into 0.
  return typeof value === 'number' && Number.isFinite(value) ? value + 0 : undefined;
}

export function readBoolean(raw: unknown): boolean | undefined {
  if (typeof raw === 'boolean') return raw;
  return BOOLEANS.get(typeof raw === 'string' ? raw.trim().toLowerCase() : raw);
}

/** An epoch number, a time of day or a date, kept in that form: the car does not say which zone it means. */
export function readTime(raw: unknown): number | string | undefined {
  const epoch = readNumber(raw);
  if (epoch !== undefined) return Math.abs(epoch) <= EPOCH_LIMIT ? epoch : undefined;
  if (typeof raw !== 'string' || !/^[ -~]{1,64}$/.test(raw)) return undefined;
  return TIME_OF_DAY.test(raw) || (/\d{4}/.test(raw) && !Number.isNaN(Date.parse(raw))) ? raw : undefined;
}

export function enumReader(
  name: EnumName,
  values: readonly string[],
): (raw: unknown) => string | null | undefined {
  const [, { nonZero, ...aliases } = {}]: EnumRow = ENUMS[name];
  const prefix = name.toLowerCase();
  const spellings = new Map(Object.entries(aliases).map(([alias, value]) => [alias.toLowerCase(), value]));
  for (const value of values) {
    for (const spelling of [value, name + value]) {
      spellings.set(spelling, value).set(spelling.toLowerCase(), value);
    }
  }
  const polledAsInteger = spellings.has('0');

  return (raw) => {
    if (typeof raw === 'object') return undefined;
    const text = String(raw).trim();
    const known = spellings.get(text) ?? spellings.get(text.toLowerCase());
    if (known !== undefined) return known;
    if (polledAsInteger && /^\d{1,3}$/.test(text)) return nonZero ?? text;
    if (typeof raw !== 'string') return undefined;
    const bare = text.toLowerCase().startsWith(prefix) ? text.slice(prefix.length) : text;
    if (meansNoValue(bare)) return null;
    return ENUM_VALUE.test(bare) ? bare : undefined;
  };
}
