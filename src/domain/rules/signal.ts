import { compare } from '../conditions.js';
import { isCharging } from '../polling/index.js';
import { type FieldName, SIGNALS, type SignalValue, type Values } from '../signals/index.js';
import { isInGear } from '../signals/readings.js';
import { LONGEST_PRESUMED_SLEEP } from '../sleep.js';
import { SECOND } from '../time.js';
import { trackOne, unchanged, verdictOf } from './episodes.js';
import { quantity } from './format.js';
import type { Operator, Rule, RuleSpec, SpecProblem } from './types.js';

type Scalar = number | string | boolean;

const WORDS: Record<Operator, string> = {
  gt: 'above',
  gte: 'at least',
  lt: 'below',
  lte: 'at most',
  eq: 'equal to',
  ne: 'other than',
};
/** The narrowest hysteresis band by unit, for limits near zero. */
const LEAST_BAND: Record<string, number> = { '%': 1, degC: 1, 'm/s': 0.5, W: 100, A: 0.5 };

function check({ params: { field, operator, value } }: RuleSpec): SpecProblem | null {
  const signal = field === undefined ? undefined : SIGNALS.get(field);
  if (!signal)
    return { field: 'params.field', message: 'Expected the name of a known signal, such as OutsideTemp.' };
  const type = signal.type === 'enum' ? 'string' : signal.type;
  if (type !== 'number' && type !== 'boolean' && type !== 'string')
    return {
      field: 'params.field',
      message: `${field} is not a number, a boolean or text, so it cannot be compared.`,
    };
  if (!operator)
    return { field: 'params.operator', message: `Expected one of ${Object.keys(WORDS).join(', ')}.` };
  if (type !== 'number' && operator !== 'eq' && operator !== 'ne')
    return { field: 'params.operator', message: `Expected eq or ne, because ${field} is not a number.` };
  if (typeof value !== type) return { field: 'params.value', message: `Expected a ${type} for ${field}.` };
  if (signal.type === 'enum' && !signal.values.includes(String(value)))
    return { field: 'params.value', message: `Expected one of ${signal.values.join(', ')}.` };
  return null;
}

function isClear(actual: SignalValue, operator: Operator, limit: Scalar, unit: string | null): boolean {
  if (typeof actual !== typeof limit) return false;
  if (typeof actual !== 'number' || typeof limit !== 'number' || operator === 'eq' || operator === 'ne')
    return true;
  // A percentage cannot pass its ends, so reaching one must clear the band.
  if (unit === '%' && (actual <= 0 || actual >= 100)) return true;
  if (unit !== 'degC' && actual === 0) return true;
  return Math.abs(actual - limit) >= Math.max(Math.abs(limit) * 0.02, LEAST_BAND[unit ?? ''] ?? 0);
}

const SESSION_FIELDS: FieldName[] = ['Gear', 'DetailedChargeState'];

function isPresumedAsleep({ Connectivity, Gear, DetailedChargeState }: Values): boolean {
  return Connectivity === 'offline' && !isInGear(Gear) && !isCharging(DetailedChargeState);
}

export const signal: Rule = {
  severity: 'info',
  fields: ({ params: { field } }) =>
    field === undefined ? [] : [field, ...(field === 'Connectivity' ? SESSION_FIELDS : [])],
  takes: ['field', 'operator', 'value', 'duration_s'],
  check,
  step(context) {
    const { spec, values, env } = context;
    const { field, operator, value } = spec.params;
    if (field === undefined || operator === undefined || value === undefined) return unchanged(context);
    const held = values[field as FieldName] ?? null;
    const sleeps = field === 'Connectivity' && isPresumedAsleep(values);
    // A parked car is offline only once it has stayed away for days.
    const waitsForDays = sleeps && operator === 'eq' && value === 'offline';
    const actual = sleeps && !waitsForDays ? 'asleep' : held;
    const unit = SIGNALS.get(field)?.unit ?? null;
    const show = (shown: SignalValue): string =>
      typeof shown === 'number' ? quantity(shown, unit, env.units) : String(shown);
    return trackOne(
      context,
      verdictOf(compare(actual, operator, value) === true, isClear(actual, operator, value, unit)),
      () => ({
        message: `${field} on ${env.vehicleName} is ${show(actual)}${operator === 'eq' ? '' : `, ${WORDS[operator]} ${show(value)}`}.`,
        data: { field, value: actual },
      }),
      { leastHoldS: waitsForDays ? LONGEST_PRESUMED_SLEEP / SECOND : 0 },
    );
  },
};
