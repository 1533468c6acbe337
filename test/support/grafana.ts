// What Grafana does to a query before it sends it, as its manual describes.
import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../../src/platform/package.js';

export interface Panel {
  title: string;
  type: string;
  targets: { rawSql: string; expr: string; legendFormat: string }[];
}

export interface Dashboard {
  uid: string;
  panels: Panel[];
  templating: { list: { name: string; type: string; query: string; current?: { value: string } }[] };
}

export interface View {
  from: string;
  to: string;
  variables: Record<string, string>;
}

const FOLDER = packagePath('deploy/grafana/generated');

export const DASHBOARDS: Record<string, Dashboard> = Object.fromEntries(
  readdirSync(FOLDER).map((file) => [
    file.replace('.json', ''),
    JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8')),
  ]),
);

/** The manual's statements, which make the role `grafana`. */
export const GRANTS =
  /```sql\n([^`]+)/.exec(readFileSync(packagePath('docs/operators/grafana.md'), 'utf8'))?.[1] ?? '';

const INTERVAL_S = 300;
const VARIABLE = /\$\{(\w+)(:sqlstring)?\}|\$(\w+)\b(?!\()/g;
const MACRO = /\$(\w+)\(([^)]*)\)/g;

/** Fills in variables, then PostgreSQL's macros. Throws for one that it does not know. */
export function expand(query: string, { from, to, variables }: View): string {
  const values: Record<string, string> = {
    __from: `${Date.parse(from)}`,
    __to: `${Date.parse(to)}`,
    __interval: `${INTERVAL_S}s`,
    ...variables,
  };
  const macros: Record<string, (...args: string[]) => string> = {
    __timeFilter: (column) => `${column} BETWEEN '${from}' AND '${to}'`,
    __timeFrom: () => `'${from}'`,
    __timeTo: () => `'${to}'`,
    __timeGroupAlias: (column, interval) => {
      const seconds = Number.parseInt(interval, 10);
      return `floor(extract(epoch from ${column})/${seconds})*${seconds} AS "time"`;
    },
  };
  return query
    .replace(VARIABLE, (text, braced, quoted, bare) => {
      const value = values[braced ?? bare];
      if (value === undefined) throw new Error(`${text} is no variable.`);
      return quoted ? `'${value.replaceAll("'", "''")}'` : value;
    })
    .replace(MACRO, (text, name, args) => {
      const macro = macros[name];
      if (!macro) throw new Error(`${text} is no macro.`);
      return macro(...args.split(','));
    });
}
