import type { Sql } from '../database/index.js';
import { TAKEN_OVER } from '../leases.sql.js';

/** The install's id names its sessions at the broker and its keys in Redis. */
export interface Identity {
  /** The target's id before the restore. Null for a new database. */
  before: string | null;
  inBackup: string;
  now: string;
}

/** Not through the entity, since the schema may be an older one. */
export async function readInstallId(sql: Sql): Promise<string> {
  const [install] = await sql.query<{ id: string }>('select id from install');
  if (!install) throw new Error('the database has no install id');
  return install.id;
}

/** Changes at every restore, which makes each table anew and so gives it a new oid. */
export async function readGeneration(sql: Sql): Promise<number> {
  return (await sql.queryOne<{ oid: number }>("select 'install'::regclass::oid as oid")).oid;
}

/** Call once the backup is loaded and the leases are back. */
export async function settleIdentity(tx: Sql, before: string | null, takeOver: boolean): Promise<Identity> {
  const inBackup = await readInstallId(tx);
  if (takeOver) {
    await tx.query(
      `insert into leases (name, holder, expires_at) values ($1, $2, now())
       on conflict (name) do update set holder = excluded.holder`,
      [TAKEN_OVER, inBackup],
    );
    return { before, inBackup, now: inBackup };
  }
  // Even a new database gets an id of its own: the original may still run, on the same Redis or broker.
  const [{ id: now }] = (await tx.query(
    'update install set id = coalesce($1, substr(md5(gen_random_uuid()::text), 1, 8)) returning id',
    [before],
  )) as [{ id: string }];
  return { before, inBackup, now };
}
