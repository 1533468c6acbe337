import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { defineError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Config } from '../../../platform/config/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { findPage, listOrder, type PageContext, type PageInput } from '../../../platform/procedure/index.js';
import { ImportEntity, ImportRefusalEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type Import, importResource, type RefusedRow } from './schema.js';

export type ImportRow = RowOf<typeof ImportEntity>;

/** The kind of job. Its key is the import. */
export const IMPORTS = 'imports';

export const importBusy = defineError(
  'import_busy',
  409,
  'The import is under way. Try again when it has ended.',
);

/** The import has passed to another run, or the server is stopping. Whoever has it next goes on. */
export class Interrupted extends Error {}

export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Interrupted();
}

export function canStart({ stored_file, status, dry_run }: ImportRow): boolean {
  return stored_file !== null && (status === 'failed' || (dry_run && status === 'completed'));
}

/** Whether something of it is stored, or about to be. */
export function holdsData({ status, dry_run, accepted, duplicates }: ImportRow): boolean {
  if (dry_run || status.startsWith('undo')) return false;
  return status === 'completed' || status === 'running' || accepted + duplicates > 0;
}

export function toImport(row: ImportRow): Import {
  return {
    ...row,
    job_id: row.id,
    can_start: canStart(row),
    duplicates: row.dry_run ? null : row.duplicates,
  };
}

export async function loadImport(db: Sql, id: number): Promise<Import> {
  return toImport((await db.em().findOne(ImportEntity, id)) ?? importResource.missing());
}

/** An upload is queued. Any other import is run by whoever creates it. */
export function createImport(
  { db, clock, queue }: Needs<'db' | 'clock' | 'queue'>,
  values: Pick<ImportRow, 'owner_id' | 'name' | 'format' | 'dry_run' | 'options'> & Partial<ImportRow>,
): Promise<ImportRow> {
  return db.transaction(async (tx) => {
    const started_at = formatTimestamp(clock.now());
    const row = await tx.insert(ImportEntity, {
      ...values,
      name: printable(values.name),
      status: 'pending',
      started_at,
    });
    if (row.stored_file !== null) await queue.add(tx, IMPORTS, [row.id]);
    return row;
  });
}

/** Hold the import's lease. A run that had it before can save nothing from now on. */
export async function takeImport(db: Sql, id: number): Promise<ImportRow | undefined> {
  return (await db.update(ImportEntity, { id }, { run_key: randomUUID() }))[0];
}

/** Works on an import outside the queue. False when somebody else is at work on it, or takes it meanwhile. */
export function whileHoldingImport(
  { db, queue }: Needs<'db' | 'queue'>,
  id: number,
  work: (row: ImportRow, lost: AbortSignal) => Promise<void>,
): Promise<boolean> {
  return queue
    .whileHolding(IMPORTS, id, async (lost) =>
      work((await takeImport(db, id)) ?? importResource.missing(), lost),
    )
    .catch((error) => (error instanceof Interrupted ? false : Promise.reject(error)));
}

/** Changes the stored row and the one in hand. */
export async function saveImport(db: Sql, row: ImportRow, changes: Partial<ImportRow>): Promise<void> {
  const { id, run_key } = row;
  if ((await db.em().nativeUpdate(ImportEntity, { id, run_key }, changes)) === 0) throw new Interrupted();
  Object.assign(row, changes);
}

/** The next run reads the source from its start. */
export function rewind(db: Sql, row: ImportRow): Promise<void> {
  return db.transaction(async (tx) => {
    const counts = { batches_done: 0, rows_taken: 0, accepted: 0, duplicates: 0, refused: 0 };
    await saveImport(tx, row, { ...counts, progress: 0, report: null });
    await tx.em().nativeDelete(ImportRefusalEntity, { import_id: row.id });
  });
}

/** Text from a source may hold what neither PostgreSQL nor a terminal should get. */
export function printable(text: string, limit = 500): string {
  return text.slice(0, limit).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
}

/** `before` is how many the import has already. */
export async function addRefusals(
  db: Sql,
  import_id: number,
  before: number,
  refusals: RefusedRow[],
): Promise<void> {
  const rows = refusals.map(({ where, reason }, index) => ({
    import_id,
    position: before + index + 1,
    location: printable(where),
    reason: printable(reason),
  }));
  if (rows.length > 0) await db.em().insertMany(ImportRefusalEntity, rows);
}

const REFUSALS = listOrder('refusals', { position: 'int asc' });

export async function listRefusals(
  db: Sql,
  id: number,
  page: PageInput,
  ctx: PageContext = {},
): Promise<RefusedRow[]> {
  const rows = await findPage(ctx, REFUSALS, page, {
    db,
    entity: ImportRefusalEntity,
    where: { import_id: id },
  });
  return rows.map(({ location, reason }) => ({ where: location, reason }));
}

export const uploadPath = (config: Config, file: string): string => join(config.DATA_DIR, 'uploads', file);

export async function discardUpload({ db, config }: Needs<'db' | 'config'>, row: ImportRow): Promise<void> {
  if (row.stored_file === null) return;
  await rm(uploadPath(config, row.stored_file), { force: true });
  await db.update(ImportEntity, { id: row.id }, { stored_file: null });
}
