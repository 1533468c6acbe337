import type { Caller } from '../../../platform/procedure/index.js';
import { signalsErased } from '../../../signals/index.js';
import type { ImportNeeds } from '../needs.js';
import { applyCosts } from './costs.js';
import { removeGeofences } from './geofences.js';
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
const SIGNS_OF_USE = [
  'shares',
  'group_vehicles',
  'alert_rules',
  'automations',
  'trips',
  'hidden_zones',
  'commands',
  'synced_vehicles',
  'billed_charges',
];

async function vehiclesOf({ db }: ImportNeeds, row: ImportRow): Promise<number[]> {
  if (row.dry_run) return [];
  // Imports from before formats were recorded did not record their cars either.
  const ids = row.format === null ? null : Object.values(row.cars).map(({ id }) => id);
  const vehicles = await db.query<{ id: number }>(
    'select id from vehicles where $1::int[] is null or id = any($1)',
    [ids],
  );
  return vehicles.map(({ id }) => id);
}

/** A car may have changed hands since. */
export async function assertMayRevert(needs: ImportNeeds, row: ImportRow, caller: Caller): Promise<void> {
  for (const id of await vehiclesOf(needs, row)) await needs.directory.assertMay(caller, id, 'owner');
}

async function isUnused({ db, signalLog }: ImportNeeds, vehicleId: number): Promise<boolean> {
  if ((await signalLog.fields(vehicleId)).length > 0) return false;
  const uses = SIGNS_OF_USE.map((table) => `(select from ${table} where vehicle_id = $1 limit 1)`);
  return (await db.query(uses.join(' union all '), [vehicleId])).length === 0;
}

/** Removes what the import added. Every step can be repeated. Hold the import's lease. */
export async function revert(needs: ImportNeeds, row: ImportRow, signal: AbortSignal): Promise<void> {
  const { db, bus, signalLog, worker, registry } = needs;
  const vehicleIds = await vehiclesOf(needs, row);
  await db.query('delete from import_costs where import_id = $1', [row.id]);
  await db.query('delete from import_addresses where import_id = $1', [row.id]);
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
    await db.query(
      'update vehicles set synced_name = null where id = $1 and synced_name = $2 and synced_at is null',
      [id, named],
    );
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
