import {
  BigIntType,
  defineEntity,
  type EntitySchema,
  type InferEntityFromProperties,
  p,
  Type,
} from '@mikro-orm/postgresql';
import { toIsoText } from './values.js';

// The columns that entities are made of. The builders' types are MikroORM's, and too long to spell out.

/** Held as RFC 3339 text, so that no microsecond is lost to Date. */
class TimestampType extends Type<string, string> {
  override convertToJSValue(value: string): string {
    return value && toIsoText(value);
  }

  override getColumnType(): string {
    return 'timestamptz';
  }

  compareAs(): string {
    return 'string';
  }
}

/** MikroORM's own array leaves `NULL` and outer spaces unquoted, which PostgreSQL then misreads. */
class ListType extends Type<unknown[] | null, unknown> {
  override convertToDatabaseValue(items: unknown[] | null): unknown {
    if (!Array.isArray(items)) return items;
    return `{${items.map((item) => `"${String(item).replace(/["\\]/g, '\\$&')}"`).join()}}`;
  }
}

/** Marks the text that `Secrets.seal` returned. Only such columns are encrypted and rotated; their table has an `id`. */
class SealedType extends Type<string, string> {
  override getColumnType(): string {
    return 'text';
  }
}

type Nullable<Row> = { [Name in keyof Row]: Exclude<Row[Name], undefined> };

/** An entity whose absent values are null, as the database and the API have them. */
export function entity<Properties extends Record<string, unknown>>(
  tableName: string,
  properties: Properties,
): EntitySchema<Nullable<InferEntityFromProperties<Properties>>> {
  return defineEntity({ name: tableName, tableName, properties }) as EntitySchema;
}

export interface SealedColumn {
  table: string;
  column: string;
}

export function sealedColumnsOf({ meta }: EntitySchema): SealedColumn[] {
  return Object.entries(meta.properties)
    .filter(([, { type, customType }]) => Object.is(type, SealedType) || customType instanceof SealedType)
    .map(([column]) => ({ table: meta.tableName, column }));
}

export const column = {
  id: () => p.integer().primary().autoincrement(),
  integer: () => p.integer(),
  /** Safe up to 2^53, which holds counts, and times in microseconds. */
  bigint: () => p.type(new BigIntType('number')).$type<number>(),
  double: () => p.double().$type<number>(),
  boolean: () => p.boolean().$type<boolean>(),
  text: <Value extends string = string>() => p.text().$type<Value>(),
  uuid: () => p.uuid(),
  bytes: () => p.blob().$type<Buffer>(),
  json: <Value>() => p.json<Value>(),
  timestamp: () => p.type(TimestampType).runtimeType('string').$type<string>(),
  sealed: () => p.type(SealedType).runtimeType('string').$type<string>(),
  integers: () => p.type(ListType).columnType('int[]').$type<number[]>(),
  texts: <Value extends string = string>() => p.type(ListType).columnType('text[]').$type<Value[]>(),
  /** A foreign key, held as the id. */
  reference: <Target extends EntitySchema>(target: Target) => p.manyToOne(target).mapToPk(),
  /** The row behind a `reference`, for joins in `where` and for `populate`. It is never written. */
  relation: <Target extends EntitySchema>(target: Target, key: string) =>
    p.manyToOne(target).fieldName(key).persist(false).ref(),
};
