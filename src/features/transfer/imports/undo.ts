import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { type Heir, listVehicleIds, signalsErased } from '../../../signals/index.js';
import { Hook } from '../../module.js';
import { ImportAddressEntity, ImportCostEntity, ImportEntity, ImportTeslaMateIdEntity } from '../entities.js';
import type { ImportNeeds } from '../needs.js';
import { applyCosts, removeGeofences } from './carry-over.js';
import { shareCarried } from './carry-over.sql.js';
import { removeTags } from './marks.js';
import type { Import } from './schema.js';
import {
  checkSignal,
  discardUpload,
  holdsData,
  IMPORTS,
  type ImportRow,
  importBusy,
  loadImport,
  saveImport,
  whileHoldingImport,
} from './store.js';
import { releaseCar } from './undo-cars.js';

/** Takes back what a later module has built on an import's notes about these vehicles. */
export const afterImportReverted = new Hook<(vehicleIds: number[]) => Promise<void>>();

async function vehiclesOf(db: Sql, row: ImportRow): Promise<number[]> {
  if (row.dry_run) return [];
  const ids = new Set(Object.values(row.cars).map(({ id }) => id));
  // Imports from before formats were recorded did not record their cars either.
  return (await listVehicleIds(db, null)).filter((id) => row.format === null || ids.has(id));
}

/** A car may have changed hands since. */
export async function assertMayRevert(needs: ImportNeeds, row: ImportRow, caller: Caller): Promise<void> {
  for (const id of await vehiclesOf(needs.db, row)) await needs.directory.assertMay(caller, id, 'owner');
}

/**
 * Imports from before spares were kept left only a count of their duplicates. Each that had some, and ended
 * after this one began, is taken to hold all of this one's within its own period.
 */
async function heirsOf(db: Sql, row: ImportRow, vehicleId: number): Promise<Heir[]> {
  if (row.keeps_spares) return [];
  const where = { keeps_spares: false, duplicates: { $gt: 0 }, id: { $ne: row.id } };
  const others = await db.em().find(ImportEntity, where, { orderBy: { finished_at: 'asc', id: 'asc' } });
  return others.filter(holdsData).flatMap(({ id: importId, format, cars, finished_at }) => {
    if (finished_at !== null && toMicros(finished_at) < toMicros(row.started_at)) return [];
    if (format === null) return { importId, from: 0, to: Number.MAX_SAFE_INTEGER };
    const { from, to } = Object.values(cars).find(({ id }) => id === vehicleId) ?? {};
    return from && to ? { importId, from, to } : [];
  });
}

/** Removes what only this import holds. Every step can be repeated. Hold the import's lease. */
export async function revert(needs: ImportNeeds, row: ImportRow, signal: AbortSignal): Promise<void> {
  const { db, bus, signalLog, worker } = needs;
  const vehicleIds = await vehiclesOf(needs.db, row);
  const heirs = new Map<number, Heir[]>();
  for (const id of vehicleIds) {
    heirs.set(id, await heirsOf(db, row, id));
    for (const heir of heirs.get(id) ?? []) await shareCarried(db, row.id, id, heir);
  }
  for (const [vin, { id }] of Object.entries(row.cars))
    if (id !== null && vehicleIds.includes(id)) await removeTags(db, row, vin, id);
  await db.em().nativeDelete(ImportCostEntity, { import_id: row.id });
  await db.em().nativeDelete(ImportAddressEntity, { import_id: row.id });
  await db.em().nativeDelete(ImportTeslaMateIdEntity, { import_id: row.id });
  for (const takeBack of needs.offers.of(afterImportReverted)) await takeBack(vehicleIds);
  for (const id of vehicleIds) {
    checkSignal(signal);
    // First, or a charge that goes would pass its imported cost on to one that stays.
    await applyCosts(needs, id);
    await signalLog.eraseImport(id, row.id, heirs.get(id));
  }
  bus.publish(signalsErased, { vehicleIds });
  await worker.drain(vehicleIds);
  checkSignal(signal);
  await removeGeofences(needs, row.id);
  await needs.renamePlaces(vehicleIds);
  for (const [vin, { id }] of Object.entries(row.cars)) {
    if (id === null || !vehicleIds.includes(id)) continue;
    await applyCosts(needs, id);
    await releaseCar(needs, row, vin, id);
  }
}

export async function finishUndo(needs: ImportNeeds, row: ImportRow, signal: AbortSignal): Promise<void> {
  await revert(needs, row, signal);
  await discardUpload(needs, row);
  await saveImport(needs.db, row, { status: 'undone' });
}

/** Without a caller it acts for the install. */
export async function undoImport(needs: ImportNeeds, id: number, caller?: Caller): Promise<Import> {
  const { db, queue } = needs;
  const before = await loadImport(db, id);
  if (before.status === 'undone') return before;
  const held = await whileHoldingImport(needs, id, async (row, lost) => {
    if (row.status === 'undone') return;
    if (caller) await assertMayRevert(needs, row, caller);
    await db.transaction(async (tx) => {
      await saveImport(tx, row, { status: 'undoing', seconds_left: null });
      // The job finishes an undo that is cut short.
      await queue.add(tx, IMPORTS, [id]);
    });
    await finishUndo(needs, row, lost);
  });
  if (!held) throw importBusy();
  return loadImport(db, id);
}
