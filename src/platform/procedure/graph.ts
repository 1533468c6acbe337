import { type ZodObject, type ZodType, z } from 'zod';

type Values = Record<string, unknown>;

/** Offers a query as a field of other GraphQL types. */
export interface Relation {
  /** By default, every type that has the ids which the relation reads, and no field of its name. */
  on?: string | string[];
  field: string;
  /** From the query's inputs to the parent's fields. The relation is null when one of those is. */
  args?: Record<string, string>;
  /** The `args` that are left out when the parent's field is null, such as the end of an open period. */
  optional?: string[];
  /** The relation is null unless the parent has these values. */
  when?: Values;
  /**
   * For a list that has no pages: it is read once for all parents, and each gets the rows whose field `row`
   * matches its field `parent`. Either may be a list of ids, where null stands for all. With `one`, the first.
   */
  match?: { row: string; parent: string; one?: true };
  /** In place of the query's summary. */
  summary?: string;
}

/** For a list without pages: `rule` beside every `rule_id`, or `channels` beside every `channel_ids`. */
export function referredBy(key: string, on?: Relation['on']): Relation {
  const one = key.endsWith('_id');
  return {
    on,
    field: key.replace(/_id(s?)$/, '$1'),
    match: { row: 'id', parent: key, ...(one && { one }) },
    summary: `What the ${one ? 'id' : 'ids'} beside it ${one ? 'names' : 'name'}, as far as you may see`,
  };
}

/** For a list without pages: the rows whose `key` names the parent. */
export function referringTo(on: string, field: string, key: string): Relation {
  return { on, field, match: { row: key, parent: 'id' }, summary: `Those of yours that name this ${on}` };
}

/** A further GraphQL field for a procedure, with types where the procedure takes or gives free-form JSON. */
export interface Variant {
  field: string;
  summary: string;
  /** These only give the types. The procedure checks the values. */
  input?: ZodObject;
  output?: ZodType;
  toInput?(values: Values): unknown;
}

/** A typed GraphQL field beside one that holds free-form JSON. It is null when the value does not fit. */
export interface View {
  field: string;
  description: string;
  /** Called when the GraphQL schema is first needed. */
  schema(): ZodType;
  /** By default, the JSON as it is. */
  read?(value: unknown, parent: Values): unknown;
  /** It holds all that the JSON does, so that field is deprecated. */
  complete?: true;
}

export const views = new WeakMap<object, View>();

/** The schema of a field that holds any JSON, and has a typed view. */
export function viewedJson(view: View): z.ZodUnknown {
  return withView(z.unknown(), view);
}

export function withView<Schema extends ZodType>(schema: Schema, view: View): Schema {
  views.set(schema, view);
  return schema;
}
