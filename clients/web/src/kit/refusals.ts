import { VoltrailError } from '@voltrail/client';
import { listOf, recordOf, textOf } from './narrow';
import { writeNumber } from './numbers';
import type { Quantity, Unit } from './units';

export type Problem = { field: string; message: string };
export type Reader = { unit(quantity: Quantity): Unit; dateTime(iso: string): string };
type Side = 'min' | 'max';

const INSTANT = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)/g;
const FIELD_NAME = /(?<![\w/.@:="“'-])(?:(?:config|params)\.[a-z_]+|[a-z]+(?:_[a-z]+)+)(?![\w/@=-]|\.\w)/g;
const BOUND = /^Too (big|small): expected (\w+) to (?:be|have) (?:exactly )?([<>]=?)?(-?[\d.e+]+)/;
/** The API's names end in their unit. */
const SUFFIXES: [RegExp, Quantity][] = [
  [/(radius|elevation)(_m)?$/, 'elevation'],
  [/_m$/, 'distance'],
  [/_mps$/, 'speed'],
  [/(_c|_temp)$/, 'temperature'],
  [/_pa$/, 'pressure'],
  [/_wh$/, 'energy'],
  [/_w$/, 'power'],
];
const TIMES: Record<string, string> = { started_at: 'start', ended_at: 'end', at: 'the time' };
const PHRASES: [RegExp, string][] = [
  [/received (undefined|null)$|^Needed when|needs it$/, 'is required'],
  [/^Invalid input: expected int/, 'must be a whole number'],
  [/^Invalid input: expected number/, 'must be a number'],
  [/^Invalid option/, 'must be one of the choices'],
  [/^Invalid URL/, 'must be a whole address, such as https://example.com'],
  [/^Invalid email/, 'must be an email address'],
  [/^Invalid ISO|RFC 3339/, 'must be a valid date or time'],
  [/ISO 4217/, 'must be a currency’s code, such as EUR'],
  [/^Expected a name from GET/, 'must be one of the choices'],
  [/^(Invalid (input|string|number|key|element|value)|Unrecognized key|Too (big|small):)/, 'is not valid'],
];

let current: Reader | undefined;

/** Errors are worded outside React too, so the user's units and zone are kept here. */
export function wordErrorsFor(reader: Reader): void {
  current = reader;
}

/** `params.driver_temp` reads “driver temp”. */
function wordsOf(path: string): string {
  const name = path.split('.').findLast((part) => !/^\d+$/.test(part)) ?? '';
  return TIMES[name] ?? name.replace(/_(ids?|m|mps|c|pa|wh|w|s|ts|usd)$/, '').replaceAll('_', ' ');
}

function labelOf(path: string): string {
  const words = wordsOf(path) || 'this';
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function inOwnTerms(message: string): string {
  const reader = current;
  if (!reader) return message;
  return message
    .replace(INSTANT, (iso) => reader.dateTime(iso))
    .replace(/\b(\d+(?:\.\d+)?) Wh\b(?!\/)/g, (_, wh) => `${writeNumber(Number(wh) / 1000, 2)} kWh`);
}

/** “must be at most 89.6 °F”. The limit is rounded inwards, so that typing it is accepted. */
export function boundPhrase(side: Side, si: number, unit?: Unit, exclusive = false): string {
  const limit = unit ? unit.fromSi(si) : si;
  if (!Number.isFinite(limit)) return 'must be more than 0';
  const isInverse = unit !== undefined && unit.fromSi(2) < unit.fromSi(1);
  const upper = (side === 'max') !== isInverse;
  const shown = unit ? (upper ? Math.floor : Math.ceil)(Number((limit * 100).toPrecision(12))) / 100 : limit;
  const words = exclusive ? (upper ? 'less than' : 'more than') : upper ? 'at most' : 'at least';
  const label = unit ? `${unit.label === '%' ? '' : ' '}${unit.label}` : '';
  return `must be ${words} ${(shown || 0).toLocaleString(undefined, { maximumFractionDigits: 6 })}${label}`;
}

function phraseOf(message: string, unit: Unit | undefined): string | undefined {
  const [, size, kind, sign = '', limit] = BOUND.exec(message) ?? [];
  if (!size) return PHRASES.find(([pattern]) => pattern.test(message))?.[1];
  const side = size === 'big' ? 'max' : 'min';
  if (kind === 'number' || kind === 'int') return boundPhrase(side, Number(limit), unit, sign.length === 1);
  if (side === 'min' && limit === '1') return 'is required';
  const howMany = sign ? { max: 'at most', min: 'at least' }[side] : 'exactly';
  return `must have ${howMany} ${limit} ${kind === 'string' ? 'characters' : 'entries'}`;
}

/** One refused field as a sentence. Without a form's field, its label and unit come from its name. */
export function wordProblem({ field, message }: Problem, known?: { label: string; unit?: Unit }): string {
  const quantity = SUFFIXES.find(([suffix]) => suffix.test(field))?.[1];
  const { label, unit } = known ?? { label: labelOf(field), unit: quantity && current?.unit(quantity) };
  const phrase = phraseOf(message, unit);
  if (phrase) return `${label} ${phrase}`;
  const plain = inOwnTerms(message).replace(FIELD_NAME, wordsOf);
  if (plain.startsWith('must ')) return `${label} ${plain}`;
  if (plain.startsWith('Expected no ')) return `${label} must have ${plain.slice('Expected '.length)}`;
  if (plain.startsWith('Expected ')) return `${label} needs ${plain.slice('Expected '.length)}`;
  return known || !field ? plain : `${label}: ${plain}`;
}

export function refusedFields(error: unknown): Problem[] {
  if (!(error instanceof VoltrailError)) return [];
  // Some refusals name their field only as their first word.
  const [, field, message] = (error.status === 400 && /^([a-z_]+) (must .+)/.exec(error.message)) || [];
  return error.details?.fields ?? (field && message ? [{ field, message }] : []);
}

/** For files, which bypass the client. A proxy's refusal, such as of a file's size, is not JSON. */
export function restRefusal(what: 'upload' | 'download', status: number, body: unknown): VoltrailError {
  const { error, code, details } = recordOf(body);
  const fields = listOf(recordOf(details).fields)
    .map(recordOf)
    .map(({ field, message }) => ({ field: String(field), message: String(message) }));
  return new VoltrailError(textOf(error) ?? `The ${what} was refused (HTTP ${status}).`, {
    code: textOf(code) ?? 'BAD_RESPONSE',
    status,
    details: fields.length > 0 ? { fields } : undefined,
  });
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return 'Something went wrong';
  const fields = refusedFields(error);
  if (fields.length > 0) return fields.map((problem) => wordProblem(problem)).join('; ');
  const message = inOwnTerms(error.message);
  const isAboutInput = error instanceof VoltrailError && (error.status === 400 || error.status === 422);
  return isAboutInput ? message.replace(FIELD_NAME, wordsOf) : message;
}
