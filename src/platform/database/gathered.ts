import DataLoader from 'dataloader';
import type { Sql } from './sql.js';

// A small statement costs far more to send and to plan than to run. So calls that are made on one database
// or transaction before the event loop turns, such as those of many vehicles' passes, share a statement.

type Gathered<Ask, Answer> = (sql: Sql, ask: Ask) => Promise<Answer>;

/** `run` answers in the order of its asks. When it fails, they all do. */
export function gathered<Ask, Answer>(
  run: (sql: Sql, asks: readonly Ask[]) => Promise<Answer[]>,
): Gathered<Ask, Answer> {
  const loaders = new WeakMap<Sql, DataLoader<Ask, Answer>>();
  return (sql, ask) => {
    let loader = loaders.get(sql);
    if (!loader) {
      loader = new DataLoader((asks) => run(sql, asks), { cache: false });
      loaders.set(sql, loader);
    }
    return loader.load(ask);
  };
}

/** For a write that has no answer. */
export function gatheredWrite<Ask>(
  write: (sql: Sql, asks: readonly Ask[]) => Promise<unknown>,
): Gathered<Ask, void> {
  return gathered(async (sql, asks) => {
    await write(sql, asks);
    return asks.map(() => undefined);
  });
}

const PARAMETER = /\$(\d+)(?:::(\w+(?:\[\])?))?/g;

/** The select, run once for each list of parameters. What all lists share stays a constant for the planner. */
function forEachOf(select: string, lists: readonly unknown[][]): { text: string; params: unknown[] } {
  const [first = []] = lists;
  const shared = [...first.keys()].filter((index) => lists.every((list) => list[index] === first[index]));
  const columns = new Map<number, string>();
  const body = select.replace(PARAMETER, (parameter, number, type) => {
    if (!type) throw new Error(`${parameter} of a gathered read needs a cast.`);
    const index = Number(number) - 1;
    if (shared.includes(index)) return `$${shared.indexOf(index) + 2}::${type}`;
    columns.set(index, `p${index} ${type}`);
    return `asked.p${index}`;
  });
  const asked = lists.map((list, ask) => ({
    ask,
    ...Object.fromEntries([...columns.keys()].map((index) => [`p${index}`, list[index]])),
  }));
  // The offset keeps the select a loop over its index, whatever the planner guesses about the asks.
  const text = `select asked.ask, found.*
    from json_to_recordset($1) asked (${['ask int', ...columns.values()].join()}),
    lateral (select * from (${body}) plain offset 0) found`;
  return { text, params: [JSON.stringify(asked), ...shared.map((index) => first[index])] };
}

async function selectEach(sql: Sql, select: string, lists: readonly unknown[][]): Promise<unknown[][]> {
  if (lists.length === 1) return [await sql.query(select, lists[0])];
  const { text, params } = forEachOf(select, lists);
  const answers = lists.map((): unknown[] => []);
  for (const { ask, ...row } of await sql.query<{ ask: number }>(text, params)) answers[ask]?.push(row);
  return answers;
}

const reads = new Map<string, Gathered<unknown[], unknown[]>>();

/** As `sql.query`, for a select of fixed text that casts each parameter, as in `$1::int`. */
export function gatheredRead<Row>(sql: Sql, select: string, params: unknown[]): Promise<Row[]> {
  let read = reads.get(select);
  if (!read) {
    read = gathered((on, lists) => selectEach(on, select, lists));
    reads.set(select, read);
  }
  return read(sql, params) as Promise<Row[]>;
}
