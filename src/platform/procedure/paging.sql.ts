import type { Sql } from '../database/index.js';
import type { KeyType, SortKey } from './cursors.js';
import type { PageWindow } from './paging.js';

const TYPES: Record<KeyType, string> = {
  int: 'bigint',
  number: 'float8',
  text: 'text',
  time: 'timestamptz',
  uuid: 'uuid',
};

export interface PageSql {
  /** A condition: the row comes after the cursor. */
  past: string;
  /** The clause that sorts. */
  sorted: string;
  /** The clauses that cut the page from the sorted rows. */
  cut: string;
  /** The clause that keeps enough of one part's sorted rows, where several parts make the list. */
  enough: string;
}

/** A window as parts of a statement. It adds to `params`. `columns` names what is not called as its field is. */
export function pageSql<Field extends string>(
  { order, after, limit, offset }: PageWindow<Field>,
  params: unknown[],
  columns: Partial<Record<Field, string>> = {},
): PageSql {
  const columnOf = (field: Field): string => columns[field] ?? field;

  function past([key, ...rest]: SortKey<Field>[]): string {
    if (!key || !after) return String(!after);
    const column = columnOf(key.field);
    if (after[key.field] === null) return `(${column} is null and ${past(rest)})`;
    const value = `$${params.push(after[key.field])}::${TYPES[key.type]}`;
    const beyond = key.direction === 'asc' ? '>' : '<';
    // In this form an index can start from the first bound.
    const known = `${column} ${beyond}= ${value} and (${column} ${beyond} ${value} or ${past(rest)})`;
    return key.nullable ? `(${column} is null or ${known})` : `(${known})`;
  }

  const keys = order.keys.map(
    ({ field, direction, nullable }) => `${columnOf(field)} ${direction}${nullable ? ' nulls last' : ''}`,
  );
  return {
    past: past(order.keys),
    sorted: `order by ${keys.join()}`,
    cut: `limit ${limit ?? 'all'} offset ${offset}`,
    enough: `limit ${limit === undefined ? 'all' : limit + offset}`,
  };
}

/** How many rows a statement gives. */
export async function countRows(db: Sql, select: string, params: unknown[]): Promise<number> {
  return (await db.queryOne<{ count: number }>(`select count(*) from (${select}) counted`, params)).count;
}
