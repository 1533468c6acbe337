import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTimestamp, type Micros, SECOND } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { Leases } from '../../../platform/leases.sql.js';
import type { Services } from '../../../platform/services.js';
import { type Import, importResource } from './schema.js';
import type { RefusedRow } from './source.js';

export interface Car {
  /** Null for a new car in a dry run. */
  id: number | null;
  from: Micros | null;
  to: Micros | null;
  created?: boolean;
  /** It had been deleted, and an undo leaves it so. */
  revived?: boolean;
  /** The name that the import gave it. */
  named?: string;
}

export interface ImportRow extends Omit<Import, 'job_id' | 'can_start' | 'duplicates'> {
  owner_id: number | null;
  content_hash: string | null;
  stored_file: string | null;
  batches_done: number;
  duplicates: number;
  cars: Record<string, Car>;
}

const LEASE: Micros = 15 * SECOND;

export function canStart({ stored_file, status, dry_run }: ImportRow): boolean {
  return stored_file !== null && (status === 'failed' || (dry_run && status === 'completed'));
}

export function toImport(row: ImportRow): Import {
  const { owner_id, content_hash, stored_file, batches_done, cars, ...shown } = row;
  return {
    ...shown,
    job_id: row.id,
    can_start: canStart(row),
    duplicates: row.dry_run ? null : row.duplicates,
  };
}

export async function loadImport(db: Sql, id: number): Promise<ImportRow> {
  return (
    (await db.query<ImportRow>('select * from imports where id = $1', [id]))[0] ?? importResource.missing()
  );
}

export async function createImport(
  { db, clock }: Services,
  values: Pick<
    ImportRow,
    'owner_id' | 'name' | 'format' | 'dry_run' | 'options' | 'content_hash' | 'stored_file'
  >,
): Promise<ImportRow> {
  const row = {
    ...values,
    name: printable(values.name),
    status: 'pending',
    started_at: formatTimestamp(clock.now()),
  };
  const columns = Object.keys(row).join();
  const [created] = (await db.query(
    `insert into imports (${columns}) select ${columns} from json_populate_record(null::imports, $1) returning *`,
    [JSON.stringify(row)],
  )) as [ImportRow];
  return created;
}

/** Changes the stored row and the one in hand. */
export async function saveImport(db: Sql, row: ImportRow, changes: Partial<ImportRow>): Promise<void> {
  const columns = Object.keys(changes).join();
  await db.query(
    `update imports set (${columns}) = (select ${columns} from json_populate_record(null::imports, $2)) where id = $1`,
    [row.id, JSON.stringify(changes)],
  );
  Object.assign(row, changes);
}

/** The next run reads the source from its start. */
export function rewind(db: Services['db'], row: ImportRow): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.query('delete from import_refusals where import_id = $1', [row.id]);
    await saveImport(tx, row, {
      batches_done: 0,
      rows_taken: 0,
      accepted: 0,
      duplicates: 0,
      refused: 0,
      progress: 0,
      report: null,
    });
  });
}

/** Text from a source may hold what neither PostgreSQL nor a terminal should get. */
export function printable(text: string, limit = 500): string {
  return text.slice(0, limit).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
}

export async function addRefusals(
  db: Sql,
  { id, refused }: ImportRow,
  refusals: RefusedRow[],
): Promise<void> {
  if (refusals.length === 0) return;
  await db.query(
    `insert into import_refusals select $1, $2::bigint + position, location, reason
     from unnest($3::text[], $4::text[]) with ordinality refusal (location, reason, position)`,
    [
      id,
      refused,
      refusals.map(({ where }) => printable(where)),
      refusals.map(({ reason }) => printable(reason)),
    ],
  );
}

export function listRefusals(
  db: Sql,
  id: number,
  page: { limit: number; offset: number },
): Promise<RefusedRow[]> {
  return db.query(
    `select location as "where", reason from import_refusals where import_id = $1 and position > $2
     order by position limit $3`,
    [id, page.offset, page.limit],
  );
}

/** False when somebody is at work on the import. The holder is new, so that this process excludes itself too. */
export function whileHoldingImport(
  { db }: Services,
  id: number,
  work: (row: ImportRow) => Promise<void>,
): Promise<boolean> {
  return new Leases(db).whileHolding(`import:${id}`, LEASE, async () => work(await loadImport(db, id)));
}

export function uploadPath({ config }: Services, file: string): string {
  return join(config.DATA_DIR, 'uploads', file);
}

export async function discardUpload(services: Services, row: ImportRow): Promise<void> {
  if (row.stored_file === null) return;
  await rm(uploadPath(services, row.stored_file), { force: true });
  await saveImport(services.db, row, { stored_file: null });
}
