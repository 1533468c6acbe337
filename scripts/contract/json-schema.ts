const UPPER_LIMITS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'] as const;
const LOWER_LIMITS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'] as const;
type Limits = Partial<Record<(typeof UPPER_LIMITS)[number] | (typeof LOWER_LIMITS)[number], number>>;

/** The part of JSON Schema that the generated document uses. */
export interface Schema extends Limits {
  $ref?: string;
  type?: string | string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  format?: string;
  pattern?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

/** An input must accept all that it did. An output must stay within what it was. */
export type Direction = 'input' | 'output';
type Resolve = (schema: Schema) => Schema;
type Compare = (was: Schema, now: Schema, direction: Direction, at: string) => string[];

/** A schema as a flat union whose members have one type each, or none for any value. */
function alternatives(reference: Schema, resolve: Resolve): Schema[] {
  const schema = resolve(reference);
  const union = schema.anyOf ?? schema.oneOf;
  if (union) return union.flatMap((member) => alternatives(member, resolve));
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

function holds(wide: Schema, narrow: Schema): boolean {
  return !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');
}

const valuesOf = (schema: Schema): unknown[] | undefined =>
  'const' in schema ? [schema.const] : schema.enum;

function* narrowings(was: Schema, now: Schema): Generator<string> {
  const [before, after] = [valuesOf(was), valuesOf(now)];
  if (after && !before) yield 'now limited to listed values';
  for (const value of before ?? []) if (after && !after.includes(value)) yield `value ${value} removed`;
  for (const key of UPPER_LIMITS) if ((now[key] ?? Infinity) < (was[key] ?? Infinity)) yield `${key} lowered`;
  for (const key of LOWER_LIMITS)
    if ((now[key] ?? -Infinity) > (was[key] ?? -Infinity)) yield `${key} raised`;
  for (const key of ['format', 'pattern'] as const)
    if (now[key] && now[key] !== was[key]) yield `${key} changed`;
  for (const name of now.required ?? []) if (!was.required?.includes(name)) yield `${name} now required`;
}

function* widenings(was: Schema, now: Schema): Generator<string> {
  if (was.format && now.format !== was.format) yield 'format changed';
  // A constant tells a union's members apart. An enum may grow, as in GraphQL.
  const after = valuesOf(now);
  if ('const' in was && !after?.includes(was.const)) yield `no longer ${was.const}`;
  if (was.enum && !after) yield 'no longer limited to listed values';
  for (const value of was.enum ?? []) if (after && !after.includes(value)) yield `value ${value} removed`;
  for (const name of was.required ?? []) {
    if (now.properties?.[name] && !now.required?.includes(name)) yield `${name} now optional`;
  }
}

/** The listed values of a union, and the constants that tell its objects apart. */
function listedIn(members: Schema[]): string[] {
  return members.flatMap((member) => [
    ...(valuesOf(member) ?? []).map((value) => `: value ${value}`),
    ...Object.entries(member.properties ?? {}).flatMap(([name, field]) =>
      (valuesOf(field) ?? []).map((value) => `.${name}: value ${value}`),
    ),
  ]);
}

/** An output's union can lose a value with a whole member, which no comparison of members shows. */
function lostValues(was: Schema[], now: Schema[], at: string): string[] {
  if (was.length < 2) return [];
  const kept = new Set(listedIn(now));
  return [...new Set(listedIn(was))]
    .filter((value) => !kept.has(value))
    .map((value) => `${at}${value} removed`);
}

export function schemaComparer(resolveWas: Resolve, resolveNow: Resolve): Compare {
  /** The references being compared further up, at which a recursive schema stops. */
  const open = new Set<string>();

  function* memberBreaks(was: Schema, now: Schema, direction: Direction, at: string): Generator<string> {
    for (const fault of (direction === 'input' ? narrowings : widenings)(was, now)) yield `${at}: ${fault}`;
    if (direction === 'input' && !now.type) return;
    for (const [name, field] of Object.entries(was.properties ?? {})) {
      const kept = now.properties?.[name];
      if (kept) yield* compare(field, kept, direction, `${at}.${name}`);
      else yield `${at}.${name}: removed`;
    }
    if (was.items) yield* compare(was.items, now.items ?? {}, direction, `${at}[]`);
    const [before, after] = [was.additionalProperties, now.additionalProperties];
    if (typeof before !== 'object') return;
    if (after === false) yield `${at}.*: removed`;
    else yield* compare(before, typeof after === 'object' ? after : {}, direction, `${at}.*`);
  }

  /** Each member of the narrow side needs one of the wide side that holds it. The closest is reported. */
  function unionBreaks(was: Schema[], now: Schema[], direction: Direction, at: string): string[] {
    const isInput = direction === 'input';
    return (isInput ? was : now).flatMap((narrow) => {
      const [closest] = (isInput ? now : was)
        .filter((wide) => holds(wide, narrow))
        .map((wide) => [...memberBreaks(isInput ? narrow : wide, isInput ? wide : narrow, direction, at)])
        .sort((a, b) => a.length - b.length);
      return closest ?? [`${at}: ${isInput ? 'no longer takes' : 'may now be'} ${narrow.type ?? 'anything'}`];
    });
  }

  const compare: Compare = (was, now, direction, at) => {
    const pair = `${was.$ref} ${now.$ref}`;
    if (open.has(pair)) return [];
    if (was.$ref && now.$ref) open.add(pair);
    const [before, after] = [alternatives(was, resolveWas), alternatives(now, resolveNow)];
    const breaks = unionBreaks(before, after, direction, at);
    if (direction === 'output' && breaks.length === 0) breaks.push(...lostValues(before, after, at));
    open.delete(pair);
    return breaks;
  };
  return compare;
}
