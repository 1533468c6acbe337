import type { RuleParams, SignalDefinition } from '@voltrail/client';
import {
  chosenIn,
  type Field,
  type Format,
  type FormValues,
  labelIn,
  optionsOf,
  type Quantity,
  scalarOf,
  textOf,
  YES_OR_NO,
} from '../../kit';
import { signalName, stateName } from '../insight/signalNames';
import { displayUnit, quantityOf } from '../insight/signalUnits';
import { IN_MINUTES } from './form-values';

const OPERATORS = optionsOf({
  eq: 'is',
  ne: 'is not',
  lt: 'is below',
  lte: 'is at most',
  gt: 'is above',
  gte: 'is at least',
});
const SCALARS = ['number', 'boolean', 'string', 'enum'];

const find = (signals: SignalDefinition[], name: unknown): SignalDefinition | undefined =>
  signals.find((signal) => signal.name === name);

/** Signals that take the same kind of value share an input. */
function inputOf(signal: SignalDefinition | undefined): string {
  if (signal?.values) return `enum_${signal.name}`;
  if (signal?.type === 'boolean') return 'boolean';
  return signal?.type === 'number'
    ? `number_${quantityOf(signal) ?? signal.unit?.replace(/\W/g, '_') ?? ''}`
    : 'text';
}

function valueField(signal: SignalDefinition): Omit<Field, 'name'> {
  const label = 'Value';
  if (signal.values)
    return {
      label,
      type: 'select',
      options: signal.values.map((value) => ({ value, label: stateName(signal, value) })),
    };
  if (signal.type === 'boolean') return { label, type: 'select', options: YES_OR_NO };
  if (inputOf(signal) === 'text') return { label, type: 'text' };
  if (signal.unit === 's') return { label, type: 'number', otherUnit: IN_MINUTES };
  const unit = quantityOf(signal);
  return unit
    ? { label, type: 'number', unit }
    : { label: signal.unit ? `Value (${signal.unit})` : label, type: 'number' };
}

export function comparisonFields(prefix: string, catalogue: SignalDefinition[]): Field[] {
  const signals = catalogue.filter((signal) => SCALARS.includes(signal.type));
  const inputs = new Map(signals.map((signal) => [inputOf(signal), signal]));
  const options = signals
    .map(({ name }) => ({ value: name, label: signalName(name) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return [
    { name: `${prefix}field`, label: 'Reading', type: 'select', required: true, options },
    { name: `${prefix}operator`, label: 'Comparison', type: 'select', required: true, options: OPERATORS },
    ...[...inputs].map(
      ([input, signal]): Field => ({
        ...valueField(signal),
        name: prefix + input,
        required: true,
        when: (values) => inputOf(find(signals, values[`${prefix}field`])) === input,
      }),
    ),
  ];
}

export function comparisonValues(
  prefix: string,
  signals: SignalDefinition[],
  saved: Record<string, unknown>,
): FormValues {
  const { field, operator = 'eq', value } = saved;
  return {
    [`${prefix}field`]: field,
    [`${prefix}operator`]: operator,
    [prefix + inputOf(find(signals, field))]: value,
  };
}

type Comparison = Pick<RuleParams, 'field' | 'operator' | 'value'>;

export function comparisonOf({ field, operator, value }: Record<string, unknown>): Comparison {
  return { field: textOf(field), operator: chosenIn(OPERATORS, operator), value: scalarOf(value) };
}

export function comparisonInput(prefix: string, signals: SignalDefinition[], values: FormValues): Comparison {
  const field = values[`${prefix}field`];
  const value = values[prefix + inputOf(find(signals, field))];
  return comparisonOf({ field, operator: values[`${prefix}operator`], value });
}

export function inUserUnit(format: Format, quantity: Quantity, si: number): string {
  const { fromSi, label } = format.unit(quantity);
  return `${format.number(fromSi(si), 2)} ${label}`;
}

export function describeComparison(
  saved: Record<string, unknown>,
  signals: SignalDefinition[],
  format: Format,
): string {
  const { field, operator = 'eq', value } = saved;
  const signal = find(signals, field);
  if (field === 'Locked' && typeof value === 'boolean')
    return `the car is ${value === (operator === 'eq') ? 'locked' : 'unlocked'}`;
  const unit = signal && displayUnit(signal, format);
  const amount =
    unit && typeof value === 'number'
      ? `${format.number(unit.fromSi(value), 2)} ${unit.label}`.trim()
      : signal?.type === 'boolean'
        ? labelIn(YES_OR_NO, value)
        : signal
          ? stateName(signal, value)
          : String(value);
  return `${signalName(String(field))} ${labelIn(OPERATORS, operator)} ${amount}`;
}
