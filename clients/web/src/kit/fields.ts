import { keysOf } from './narrow';
import type { Quantity, Unit } from './units';

type Scalar = string | number | boolean;

export type Options<Value extends Scalar = Scalar> = readonly { value: Value; label: string }[];
export type FormValues = Record<string, unknown>;
type Shown = (values: FormValues) => boolean;

export type Field = {
  /** What the server calls this field in its errors, where that differs from `name`. */
  errorPath?: string;
  /** Dots nest: `config.url`. */
  name: string;
  label: string;
  type:
    | 'text'
    | 'password'
    | 'textarea'
    | 'number'
    | 'switch'
    | 'select'
    | 'multi'
    | 'tags'
    | 'vehicle'
    | 'vehicles'
    | 'currency'
    | 'date'
    | 'datetime'
    | 'time';
  options?: Options;
  /** Of `vehicle` and `vehicles`: offers only cars that the user may command, or owns. */
  level?: 'driver' | 'owner';
  /** Of a `select` or `vehicle` that is not required: words the choice of none. */
  none?: string;
  required?: boolean;
  readOnly?: boolean;
  hint?: string;
  /** For what a password manager should fill in or save. */
  autoComplete?: 'username' | 'current-password' | 'new-password' | 'one-time-code';
  /** Typed in the user's unit, delivered in SI. */
  unit?: Quantity;
  /** In place of `unit`, for one that no setting chooses. */
  otherUnit?: Unit;
  /** In SI, or of a `datetime` in epoch milliseconds. Checked before sending, and worded in the user's terms. */
  min?: number;
  max?: number;
  /** The value delivered is whole. One typed in another unit is rounded, any other refused. */
  integer?: boolean;
  when?: Shown;
};
export type Fields = readonly Field[];

type ChoiceOf<F extends Field> = NonNullable<F['options']>[number]['value'];

type ValueOf<F extends Field> = (Record<
  'text' | 'password' | 'textarea' | 'currency' | 'date' | 'datetime' | 'time',
  string
> & {
  number: number;
  switch: boolean;
  select: ChoiceOf<F>;
  multi: ChoiceOf<F>[];
  tags: string[];
  vehicle: number;
  vehicles: number[];
})[F['type']];

type Nested<Name extends string, Value> = Name extends `${infer Head}.${infer Rest}`
  ? Record<Head, Nested<Rest, Value>>
  : Record<Name, Value>;

/** A form leaves out what is hidden or empty. A name that only the running program knows tells nothing. */
type Part<F extends Field> = string extends F['name']
  ? FormValues
  : F extends { when?: undefined } & ({ required: true } | { type: 'switch' })
    ? Nested<F['name'], ValueOf<F>>
    : Partial<Nested<F['name'], ValueOf<F>>>;

type ChangedPart<F extends Field> = string extends F['name']
  ? FormValues
  : DeepPartial<
      F['name'],
      F extends { required: true } | { type: 'switch' } ? ValueOf<F> : ValueOf<F> | null
    >;

type DeepPartial<Name extends string, Value> = Name extends `${infer Head}.${infer Rest}`
  ? Partial<Record<Head, DeepPartial<Rest, Value>>>
  : Partial<Record<Name, Value>>;

type AllParts<F> = (F extends Field ? (part: Part<F>) => void : never) extends (all: infer All) => void
  ? All
  : never;

type AllChanges<F> = (F extends Field ? (part: ChangedPart<F>) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** Only the fields that the user changed. A cleared one is null, an emptied list too. */
export type Changes<F extends Fields> = AllChanges<F[number]>;

/** What a form of these fields submits. Fields that are declared apart from their form need `as const`. */
export type Values<F extends Fields> = AllParts<F[number]>;

/** An untouched field submits what it began with, so that must be of its type too. */
export type Initial<F extends Fields> = { [Name in keyof Values<F>]?: Values<F>[Name] | null };

export function optionsOf<Value extends string>(labels: Record<Value, string>): Options<Value> {
  return keysOf(labels).map((value) => ({ value, label: labels[value] }));
}

export function chosenIn<Value extends Scalar>(options: Options<Value>, given: unknown): Value | undefined {
  return options.find(({ value }) => value === given)?.value;
}

export function labelIn(options: Options, given: unknown): string {
  return options.find(({ value }) => value === given)?.label ?? 'Unknown';
}

export function shownWhen<F extends Field>(shown: Shown, fields: readonly F[]): (F & { when: Shown })[] {
  return fields.map((field) => ({
    ...field,
    when: (values) => shown(values) && (field.when?.(values) ?? true),
  }));
}

/** Unlike a switch, this can be left unset. */
export const YES_OR_NO: Options<boolean> = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
];

export const WEEKDAYS: Options<number> = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'].map(
  (label, index) => ({
    value: index + 1,
    label,
  }),
);
