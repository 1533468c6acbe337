import type { EntityData } from '@mikro-orm/postgresql';
import type { RowOf, Sql, Where } from './database/index.js';
import { InstallEntity } from './entities.js';

// The one row of values that hold for the whole install. Each column belongs to the module that uses it.

export type Install = RowOf<typeof InstallEntity>;

export function readInstall(sql: Sql): Promise<Install> {
  return sql.em().findOneOrFail(InstallEntity, { singleton: true });
}

/** False, and nothing changes, when the row does not meet the condition. */
export async function changeInstall(
  sql: Sql,
  changes: EntityData<Install>,
  condition: Where<Install> = {},
): Promise<boolean> {
  return (await sql.update(InstallEntity, condition, changes)).length > 0;
}
