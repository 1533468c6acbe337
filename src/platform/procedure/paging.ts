import type { EntitySchema, FilterQuery, FindOptions } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Sql } from '../database/index.js';
import { compareIn, cursorOf, type ListKey, type ListOrder, readCursor, type SortKey } from './cursors.js';
import { paging } from './schemas.js';

/** What a procedure with `meta.paged` tells its transport, beside the rows. */
export interface PageInfo {
  /** One for each row. */
  cursors: string[];
  /** Null on the last page. */
  next: string | null;
  /** The rows of all pages. */
  count(): Promise<number>;
}

/** The part of a call's context that a page is reported to. `{}` reports to nobody. */
export interface PageContext {
  page?: Partial<PageInfo>;
}

export interface PageInput {
  after?: string | undefined;
  /** Without it, every row. */
  limit?: number | undefined;
  offset?: number | undefined;
}

/** The rows to read: those past `after`, less the first `offset`. */
export interface PageWindow<Field extends string = string> {
  order: ListOrder<Field>;
  after: ListKey<Field> | null;
  /** One more than the page holds, which tells whether another follows. */
  limit: number | undefined;
  offset: number;
}

const After = z
  .string()
  .max(2000)
  .optional()
  .describe('Go on after this cursor, which the previous page gave. Keep the other inputs as they were');

/** The inputs of a procedure with `meta.paged`. */
export function cursorPaging(
  defaultLimit?: number,
  maxLimit?: number,
): ReturnType<typeof paging> & { after: typeof After } {
  return { ...paging(defaultLimit, maxLimit), after: After };
}

/** A page of any source. `rows` answers in the list's order; for SQL, see `pageSql`. */
export async function readPage<Field extends string, Row extends ListKey<Field>>(
  ctx: PageContext,
  order: ListOrder<Field>,
  { after, limit, offset = 0 }: PageInput,
  source: { rows(window: PageWindow<Field>): Promise<Row[]>; count(): Promise<number> },
): Promise<Row[]> {
  const found = await source.rows({
    order,
    after: after === undefined ? null : readCursor(order, after),
    limit: limit === undefined ? undefined : limit + 1,
    offset,
  });
  const rows = found.slice(0, limit);
  if (ctx.page) {
    const cursors = rows.map((row) => cursorOf(order, row));
    const next = found.length > rows.length ? (cursors.at(-1) ?? null) : null;
    Object.assign(ctx.page, { cursors, next, count: () => source.count() } satisfies PageInfo);
  }
  return rows;
}

/** The window's part of rows that are held in memory, in any order. */
export function rowsInWindow<Field extends string, Row extends ListKey<Field>>(
  { order, after, limit = Infinity, offset }: PageWindow<Field>,
  rows: readonly Row[],
): Row[] {
  return rows
    .filter((row) => !after || compareIn(order, after, row) < 0)
    .sort((a, b) => compareIn(order, a, b))
    .slice(offset, offset + limit);
}

/** A page of a list that is held whole in memory, in any order. */
export function slicePage<Field extends string, Row extends ListKey<Field>>(
  ctx: PageContext,
  order: ListOrder<Field>,
  input: PageInput,
  all: readonly Row[],
): Promise<Row[]> {
  return readPage(ctx, order, input, {
    rows: async (window) => rowsInWindow(window, all),
    count: async () => all.length,
  });
}

function past(keys: SortKey[], after: ListKey): object {
  const [{ field, direction, nullable }, ...rest] = keys as [SortKey, ...SortKey[]];
  const value = after[field];
  const beyond = value === null ? [] : [{ [field]: { [direction === 'asc' ? '$gt' : '$lt']: value } }];
  const unknown = nullable && value !== null ? [{ [field]: null }] : [];
  const tied = rest.length > 0 ? [{ $and: [{ [field]: value }, past(rest, after)] }] : [];
  const ways = [...beyond, ...unknown, ...tied];
  if (ways.length === 0) return { [field]: { $in: [] } };
  if (nullable || ways.length === 1) return { $or: ways };
  // The bound says nothing new, but an index can start from it.
  return { [field]: { [direction === 'asc' ? '$gte' : '$lte']: value }, $or: ways };
}

/** A page of entities. */
export function findPage<Row extends ListKey<Field>, Field extends string, Hint extends string = never>(
  ctx: PageContext,
  order: ListOrder<Field>,
  input: PageInput,
  from: {
    db: Sql;
    entity: EntitySchema<Row>;
    where: NoInfer<FilterQuery<Row>>;
    populate?: FindOptions<NoInfer<Row>, Hint>['populate'];
    /** Large columns that the list does not show. */
    exclude?: (keyof NoInfer<Row>)[];
  },
): Promise<Row[]> {
  const { db, entity, where, populate, exclude } = from;
  const orderBy = order.keys.map(({ field, direction, nullable }) => ({
    [field]: nullable ? `${direction} nulls last` : direction,
  }));
  return readPage(ctx, order, input, {
    rows: ({ after, limit, offset }) => {
      const rest = after ? { $and: [where, past(order.keys, after)] } : where;
      const options = { orderBy, limit, offset, populate, exclude };
      return db.em().find(entity, rest as never, options as never) as Promise<Row[]>;
    },
    count: () => db.em().count(entity, where as never),
  });
}
