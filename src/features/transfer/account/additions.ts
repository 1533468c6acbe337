import { AppError } from '../../../domain/errors.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import type { Addition } from './account-schema.js';
import { restoreEdits } from './edits.js';
import { importSettings, parseSettings } from './settings-import.js';

type OfVehicle = Exclude<Addition, { kind: 'settings' }>;

/** The record with the same start or, where this install divides the history otherwise, the most overlap. */
const matching = (table: string): string => `vehicle_id = $1 and id = coalesce(
  (select id from ${table} where vehicle_id = $1 and started_at = $2 limit 1),
  (select id from ${table}
   where vehicle_id = $1 and started_at < coalesce($3::timestamptz, 'infinity') and coalesce(ended_at, 'infinity') > $2
   order by least(ended_at, $3, now()) - greatest(started_at, $2) desc, id limit 1))`;

/** False when it belongs to a drive or charge that is not there. What the user has entered here stays. */
async function restore(
  tx: Sql,
  vehicleId: number,
  row: Exclude<OfVehicle, { kind: 'edit' }>,
): Promise<boolean> {
  if (row.kind === 'battery_baseline') {
    await tx.query(
      'insert into battery_baselines (vehicle_id, capacity_wh) values ($1, $2) on conflict do nothing',
      [vehicleId, row.capacity_wh],
    );
    return true;
  }
  const run = (sql: string, ...values: unknown[]): Promise<unknown[]> =>
    tx.query(sql, [vehicleId, row.started_at, row.ended_at, ...values]);
  switch (row.kind) {
    case 'drive': {
      if (row.notes === null && row.tags.length === 0 && row.purpose === null) return true;
      const found = await run(
        `update drives set notes = coalesce(notes, $4), tags = case when tags = '{}' then $5 else tags end,
           purpose = coalesce(purpose, $6) where ${matching('drives')} returning id`,
        row.notes,
        row.tags,
        row.purpose,
      );
      return found.length > 0;
    }
    case 'charge': {
      if (row.manual_cost === null && row.billed_cost === null) return true;
      const found = await run(
        `update charges set manual_cost = coalesce(manual_cost, $4), manual_currency = coalesce(manual_currency, $5),
           billed_cost = coalesce(billed_cost, $6), billed_currency = coalesce(billed_currency, $7)
         where ${matching('charges')} returning id`,
        row.manual_cost,
        row.manual_currency,
        row.billed_cost,
        row.billed_currency,
      );
      return found.length > 0;
    }
    case 'bill':
      await run(
        `insert into billed_charges (vehicle_id, started_at, ended_at, session, amount, currency)
         values ($1, $2, $3, $4, $5, $6) on conflict do nothing`,
        row.session,
        row.amount,
        row.currency,
      );
      return true;
    case 'trip':
      await run(
        `insert into trips (vehicle_id, started_at, ended_at, name) select $1, $2, $3, $4
         where not exists (select from trips where vehicle_id = $1 and started_at = $2 and ended_at = $3 and name = $4)`,
        row.name,
      );
      return true;
  }
}

/** Stores an account's additions once its signals are in. Returns remarks for the user. */
export async function restoreAdditions(
  services: Services,
  additions: Addition[],
  { ownerId, vehicleIds }: { ownerId: number; vehicleIds: ReadonlyMap<string, number> },
): Promise<string[]> {
  const { db, directory, worker } = services;
  const caller = await directory.callerFor(ownerId);
  if (!caller) return ['The importing user is gone, so only the signals were imported.'];
  const remarks: string[] = [];

  for (const { document } of additions.filter((row) => row.kind === 'settings')) {
    try {
      const { notices } = await importSettings(services, caller, parseSettings(document), {
        skipRefused: true,
      });
      remarks.push(...notices);
    } catch (error) {
      if (!(error instanceof AppError) || error.status >= 500) throw error;
      remarks.push(`The settings were left out. ${error.message}`);
    }
  }

  for (const [vin, vehicleId] of vehicleIds) {
    const rows = additions.filter((row): row is OfVehicle => row.kind !== 'settings' && row.vin === vin);
    if (rows.length === 0) continue;
    if (!(await directory.may(caller, vehicleId, 'owner'))) {
      remarks.push(`${vin} is not yours here, so its notes, costs, trips and edits were left out.`);
      continue;
    }
    // The edits come first, since the notes and costs belong to the records that they leave.
    const edits = rows.filter((row) => row.kind === 'edit');
    await db.transaction((tx) => restoreEdits(tx, vehicleId, edits));
    await worker.drain([vehicleId]);
    await db.transaction(async (tx) => {
      for (const row of rows.filter((one) => one.kind !== 'edit')) {
        if ((await restore(tx, vehicleId, row)) || !('started_at' in row)) continue;
        remarks.push(
          `${vin} has no ${row.kind} at ${row.started_at}, so what was entered for it was left out.`,
        );
      }
    });
  }
  return remarks;
}
