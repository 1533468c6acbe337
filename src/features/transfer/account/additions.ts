import { AppError } from '../../../domain/errors.js';
import type { Sql } from '../../../platform/database/index.js';
import { type CareLine, isCareLine, restoreCare } from '../../care/index.js';
import { addBill } from '../../costs/index.js';
import { addEdits, addTrip, fillColumns } from '../../history/index.js';
import { addBaseline } from '../../insight/index.js';
import { addLabels } from '../../vehicles/index.js';
import type { Needs, SettingsNeeds } from '../needs.js';
import type { Addition } from './account-schema.js';
import { restoreCharging, restorePrices } from './charging-lines.js';
import { loadNames } from './names.js';
import { importSettings, parseSettings } from './settings-import.js';
import type { Entry } from './settings-schema.js';

type OfVehicle = Exclude<Addition, { kind: 'settings' | 'price' }>;

/** False when it belongs to a drive or charge that is not there. What the user has entered here stays. */
async function restore(
  tx: Sql,
  vehicleId: number,
  row: Exclude<OfVehicle, { kind: 'edit' | 'solar' | 'charge_plan' } | CareLine>,
): Promise<boolean> {
  switch (row.kind) {
    case 'vehicle':
      await addLabels(tx, vehicleId, row.labels ?? {});
      return true;
    case 'battery_baseline':
      await addBaseline(tx, vehicleId, row.capacity_wh);
      return true;
    case 'drive': {
      const { notes, tags, purpose, purpose_source, driver, driver_source } = row;
      if (notes === null && tags.length === 0 && purpose === null && driver === null) return true;
      const marks = { ...(purpose && { purpose, purpose_source }), ...(driver && { driver, driver_source }) };
      return fillColumns(tx, 'drive', vehicleId, row, { notes, tags, ...marks });
    }
    case 'charge': {
      const { vin: _, kind: __, started_at, ended_at, energy_added_wh, ...costs } = row;
      if (costs.manual_cost === null && costs.billed_cost === null) return true;
      return fillColumns(tx, 'charge', vehicleId, { started_at, ended_at }, costs);
    }
    case 'bill': {
      const { vin: _, kind: __, ...bill } = row;
      await addBill(tx, { ...bill, vehicle_id: vehicleId });
      return true;
    }
    case 'trip': {
      const { vin: _, kind: __, ...trip } = row;
      await addTrip(tx, { ...trip, vehicle_id: vehicleId });
      return true;
    }
  }
}

/** Stores an account's additions once its signals are in. Returns remarks for the user. */
export async function restoreAdditions(
  needs: SettingsNeeds & Needs<'worker' | 'chargePlans' | 'restoreSolar'>,
  additions: Addition[],
  { ownerId, vehicleIds }: { ownerId: number; vehicleIds: ReadonlyMap<string, number> },
): Promise<string[]> {
  const { db, directory, worker } = needs;
  const caller = await directory.callerFor(ownerId);
  if (!caller) return ['The importing user is gone, so only the signals were imported.'];
  const remarks: string[] = [];
  const feeds: Entry<'price_feeds'>[] = [];

  for (const { document } of additions.filter((row) => row.kind === 'settings')) {
    try {
      const settings = parseSettings(document);
      const { notices } = await importSettings(needs, caller, settings, { skipRefused: true });
      feeds.push(...settings.price_feeds);
      remarks.push(...notices);
    } catch (error) {
      if (!(error instanceof AppError) || error.status >= 500) throw error;
      remarks.push(`The settings were left out. ${error.message}`);
    }
  }

  const names = await loadNames(db, caller);
  const prices = additions.filter((row) => row.kind === 'price');
  remarks.push(...(await restorePrices(needs, prices, feeds, names)));
  for (const [vin, vehicleId] of vehicleIds) {
    const rows = additions.filter((row): row is OfVehicle => 'vin' in row && row.vin === vin);
    if (rows.length === 0) continue;
    if (!(await directory.may(caller, vehicleId, 'owner'))) {
      remarks.push(`${vin} is not yours here, so its notes, costs, trips and edits were left out.`);
      continue;
    }
    // The edits come first, since the notes and costs belong to the records that they leave.
    const edits = rows
      .filter((row) => row.kind === 'edit')
      .map(({ vin: _, record, ...edit }) => ({ ...edit, kind: record }));
    await db.transaction((tx) => addEdits(tx, vehicleId, edits));
    await worker.drain([vehicleId]);
    await db.transaction(async (tx) => {
      for (const row of rows.filter((one) => one.kind !== 'edit')) {
        if (isCareLine(row) || row.kind === 'solar' || row.kind === 'charge_plan') continue;
        if ((await restore(tx, vehicleId, row)) || !('started_at' in row)) continue;
        remarks.push(
          `${vin} has no ${row.kind} at ${row.started_at}, so what was entered for it was left out.`,
        );
      }
      await restoreCare(tx, vehicleId, rows.filter(isCareLine), { userId: ownerId, places: names.geofences });
    });
    remarks.push(...(await restoreCharging(needs, caller, vehicleId, rows, names)));
  }
  return remarks;
}
