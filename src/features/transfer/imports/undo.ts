import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { changeVehicles, listVehicleIds, signalsErased } from '../../../signals/index.js';
import { GroupVehicleEntity, ShareEntity } from '../../accounts/index.js';
import { CommandEntity, SyncedVehicleEntity } from '../../connection/index.js';
import { BilledChargeEntity } from '../../costs/index.js';
import { HiddenZoneEntity, TripEntity } from '../../history/index.js';
import { AlertRuleEntity, AutomationEntity } from '../../rules/index.js';
import { ImportAddressEntity, ImportCostEntity } from '../entities.js';
import type { ImportNeeds } from '../needs.js';
import { applyCosts, removeGeofences } from './carry-over.js';
import type { Import } from './schema.js';
import {
  checkSignal,
  discardUpload,
  IMPORTS,
  type ImportRow,
  importBusy,
  loadImport,
  saveImport,
  whileHoldingImport,
} from './store.js';

/** Rows in these show that somebody has put the vehicle to use, and would go with it. */
const SIGNS_OF_USE: EntitySchema[] = [
  ShareEntity,
  GroupVehicleEntity,
  AlertRuleEntity,
  AutomationEntity,
  TripEntity,
  HiddenZoneEntity,
  CommandEntity,
  SyncedVehicleEntity,
  BilledChargeEntity,
];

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

async function isUnused({ db, signalLog }: ImportNeeds, vehicleId: number): Promise<boolean> {
  if ((await signalLog.fields(vehicleId)).length > 0) return false;
  for (const entity of SIGNS_OF_USE) if (await db.em().count(entity, { vehicle_id: vehicleId })) return false;
  return true;
}

/** Removes what the import added. Every step can be repeated. Hold the import's lease. */
export async function revert(needs: ImportNeeds, row: ImportRow, signal: AbortSignal): Promise<void> {
  const { db, bus, signalLog, worker, registry } = needs;
  const vehicleIds = await vehiclesOf(needs.db, row);
  await db.em().nativeDelete(ImportCostEntity, { import_id: row.id });
  await db.em().nativeDelete(ImportAddressEntity, { import_id: row.id });
  for (const id of vehicleIds) {
    checkSignal(signal);
    // First, or a charge that goes would pass its imported cost on to one that stays.
    await applyCosts(needs, id);
    await signalLog.eraseImport(id, row.id);
  }
  bus.publish(signalsErased, { vehicleIds });
  await worker.drain(vehicleIds);
  checkSignal(signal);
  await removeGeofences(needs, row.id);
  await needs.renamePlaces(vehicleIds);
  for (const [vin, { id, created, revived, named }] of Object.entries(row.cars)) {
    if (id === null || !vehicleIds.includes(id)) continue;
    await applyCosts(needs, id);
    if (named) await changeVehicles(db, { id, synced_name: named, synced_at: null }, { synced_name: null });
    if (!created || !(await isUnused(needs, id))) continue;
    await registry.delete(id);
    // The user did not delete it, so its signals are welcome again.
    if (!revived) await registry.revive([vin]);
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
