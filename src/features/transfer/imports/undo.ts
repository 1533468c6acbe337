import { defineError } from '../../../domain/errors.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { signalsErased } from '../../../signals/index.js';
import { applyCosts } from './costs.js';
import { removeGeofences } from './geofences.js';
import type { Import } from './schema.js';
import {
  discardUpload,
  type ImportRow,
  loadImport,
  saveImport,
  toImport,
  whileHoldingImport,
} from './store.js';

export const importBusy = defineError(
  'import_busy',
  409,
  'The import is under way. Try again when it has ended.',
);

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

async function vehiclesOf({ db }: Services, row: ImportRow): Promise<number[]> {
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
export async function assertMayRevert(services: Services, row: ImportRow, caller: Caller): Promise<void> {
  for (const id of await vehiclesOf(services, row)) await services.directory.assertMay(caller, id, 'owner');
}

async function isUnused({ db, signalLog }: Services, vehicleId: number): Promise<boolean> {
  if ((await signalLog.fields(vehicleId)).length > 0) return false;
  const uses = SIGNS_OF_USE.map((table) => `(select from ${table} where vehicle_id = $1 limit 1)`);
  return (await db.query(uses.join(' union all '), [vehicleId])).length === 0;
}

/** Removes what the import added. Every step can be repeated. Hold the import's lease. */
export async function revert(services: Services, row: ImportRow): Promise<void> {
  const { db, bus, signalLog, worker, registry } = services;
  const vehicleIds = await vehiclesOf(services, row);
  await db.query('delete from import_costs where import_id = $1', [row.id]);
  await db.query('delete from import_addresses where import_id = $1', [row.id]);
  for (const id of vehicleIds) {
    // First, or a charge that goes would pass its imported cost on to one that stays.
    await applyCosts(services, id);
    await signalLog.eraseImport(id, row.id);
  }
  bus.publish(signalsErased, { vehicleIds });
  await worker.drain(vehicleIds);
  await removeGeofences(services, row.id);
  await services.renamePlaces(vehicleIds);
  for (const [vin, { id, created, revived, named }] of Object.entries(row.cars)) {
    if (id === null || !vehicleIds.includes(id)) continue;
    await applyCosts(services, id);
    await db.query(
      'update vehicles set synced_name = null where id = $1 and synced_name = $2 and synced_at is null',
      [id, named],
    );
    if (!created || !(await isUnused(services, id))) continue;
    await registry.delete(id);
    // The user did not delete it, so its signals are welcome again.
    if (!revived) await registry.revive([vin]);
  }
}

export async function finishUndo(services: Services, row: ImportRow): Promise<void> {
  await saveImport(services.db, row, { status: 'undoing', seconds_left: null });
  await revert(services, row);
  await discardUpload(services, row);
  await saveImport(services.db, row, { status: 'undone' });
}

/** Without a caller it acts for the install. */
export async function undoImport(services: Services, id: number, caller?: Caller): Promise<Import> {
  const held = await whileHoldingImport(services, id, async (row) => {
    if (row.status === 'undone') return;
    if (caller) await assertMayRevert(services, row, caller);
    await finishUndo(services, row);
  });
  if (!held) throw importBusy();
  return toImport(await loadImport(services.db, id));
}
