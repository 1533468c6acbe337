import { lastSign } from '../../../domain/repair/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { findRows } from '../records/rows.sql.js';
import { recordsBetween, type Stored, summarise } from '../records/stored.js';
import type { MergeWarning } from './schemas.js';

/** A charge that lies within one of the drives was there before the merge. */
async function chargesBetween(sql: Sql, drives: Stored[]): Promise<MergeWarning[]> {
  const [first, last] = [drives[0], drives.at(-1)];
  if (!first || !last) return [];
  const found = await recordsBetween(sql, ['charge'], first.vehicle_id, lastSign(first), last.started_at);
  const charges = found.filter(
    (charge) =>
      !drives.some((drive) => drive.started_at <= charge.started_at && lastSign(charge) <= lastSign(drive)),
  );
  if (charges.length === 0) return [];
  const times = charges.length > 1 ? ` ${charges.length} times` : '';
  const message = `The car charged${times} between these drives. The merged drive would last through that stop.`;
  return [{ code: 'charge_between', message, records: charges.map(summarise) }];
}

async function differingPurposes(sql: Sql, drives: Stored[]): Promise<MergeWarning[]> {
  const marked = await findRows(sql, 'drive', { id: drives.map(({ id }) => id), purpose: { $ne: null } }, {});
  const rows = marked.filter(({ purpose_source }) => purpose_source !== 'rule');
  const purposes = new Set(rows.map(({ purpose }) => purpose));
  if (purposes.size < 2) return [];
  const message = `The drives have different purposes: ${[...purposes].join(' and ')}. The merged drive would have none, and keep them as tags.`;
  const classified = drives.filter((drive) => rows.some(({ id }) => id === drive.id));
  return [{ code: 'purposes_differ', message, records: classified.map(summarise) }];
}

/** What speaks against joining these records, which are oldest first. */
export async function mergeWarnings(sql: Sql, records: Stored[]): Promise<MergeWarning[]> {
  const drives = records.filter(({ kind }) => kind === 'drive');
  if (drives.length === 0) return [];
  return [...(await chargesBetween(sql, drives)), ...(await differingPurposes(sql, drives))];
}
