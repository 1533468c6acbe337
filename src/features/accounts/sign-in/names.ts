import type { Sql } from '../../../platform/database/index.js';
import { listUsers } from '../access/access.sql.js';
import type { Needs } from '../needs.js';

export type NamedUser = Awaited<ReturnType<typeof listUsers>>[number];

/** Phones capitalise a first letter, and add a space after a word. */
export function fold(name: string): string {
  return name.trim().normalize('NFKC').toLowerCase();
}

export async function namesakes({ config }: Needs<'config'>, sql: Sql, name: string): Promise<NamedUser[]> {
  const folded = fold(name);
  return (await listUsers(sql, config.ADMIN_USERS)).filter(({ subject }) => fold(subject) === folded);
}

/** The user of exactly this name, or else the only candidate. */
export function meant(candidates: NamedUser[], name: string): NamedUser | undefined {
  const exact = candidates.find(({ subject }) => subject === name.trim());
  return exact ?? (candidates.length === 1 ? candidates[0] : undefined);
}

export async function userNamed(
  needs: Needs<'config'>,
  sql: Sql,
  name: string,
): Promise<NamedUser | undefined> {
  return meant(await namesakes(needs, sql, name), name);
}
