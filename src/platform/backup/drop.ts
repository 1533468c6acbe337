import { codeOf, OperatorError } from '../../domain/errors.js';
import type { Sql } from '../database/index.js';
import { names, namesCreated, type Table } from './catalog.js';

const HAS_DEPENDENTS = '2BP01';

/** Never with `cascade`, which would take other people's views and constraints along. */
export async function dropOwnObjects(tx: Sql, tables: Table[], version: number): Promise<void> {
  const created = (kind: string): string[] => [...new Set(namesCreated(kind, version))];
  const functions = await names(
    tx,
    `select p.oid::regprocedure::text as name from pg_proc p join pg_namespace n on n.oid = pronamespace
     where nspname || '.' || proname = any($1) or (nspname = current_schema() and proname = any($1))`,
    [created('function')],
  );
  const objects = {
    view: created('view'),
    table: ['schema_migrations', ...tables.map(({ name }) => name)],
    function: functions,
    sequence: created('sequence'),
    type: created('(?:type|domain)'),
    schema: created('schema'),
  };
  try {
    for (const [kind, list] of Object.entries(objects))
      if (list.length > 0) await tx.query(`drop ${kind} if exists ${list}`);
  } catch (error) {
    if (codeOf(error) !== HAS_DEPENDENTS) throw error;
    const detail = (error as { detail?: string }).detail?.replaceAll('\n', '; ');
    throw new OperatorError(
      `Objects that are not Voltrail's are built on its own (${detail}). Nothing was changed. Drop them, restore, and create them again.`,
    );
  }
}

/** Returns the function that gives other roles, such as Grafana's, the rights that they have now. */
export async function rememberGrants(
  tx: Sql,
  tables: Table[],
  version: number,
): Promise<() => Promise<void>> {
  const grants = await tx.query<{ kind: string; name: string; statement: string }>(
    `select kind, name, format('grant %s on %s %s to %s%s', privilege_type, kind, name,
       case when grantee = 0 then 'public' else grantee::regrole::text end,
       case when is_grantable then ' with grant option' end) as statement
     from (select 'table' as kind, oid::regclass::text as name, relacl as acl, relowner as owner from pg_class
           where oid in (select to_regclass(name) from unnest($1::text[]) name)
           union all select 'schema', quote_ident(nspname), nspacl, nspowner from pg_namespace where nspname = any($2)
          ) objects, aclexplode(acl) where grantee <> owner`,
    [[...namesCreated('view', version), ...tables.map(({ name }) => name)], namesCreated('schema', version)],
  );
  return async () => {
    for (const { kind, name, statement } of grants) {
      const lookup = kind === 'schema' ? 'to_regnamespace' : 'to_regclass';
      if ((await tx.query(`select 1 where ${lookup}($1) is not null`, [name])).length > 0)
        await tx.query(statement);
    }
  };
}
