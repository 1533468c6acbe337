import type { EntitySchema } from '@mikro-orm/postgresql';
import { changeVehicles } from '../../../signals/index.js';
import { GroupVehicleEntity, ShareEntity } from '../../accounts/index.js';
import {
  DriveRuleEntity,
  ReminderEntity,
  ServiceEntity,
  TireSetEntity,
  VehicleLeaseEntity,
} from '../../care/index.js';
import { CommandEntity, SyncedVehicleEntity } from '../../connection/index.js';
import { BilledChargeEntity } from '../../costs/index.js';
import { HiddenZoneEntity, TripEntity } from '../../history/index.js';
import { BatteryBaselineEntity } from '../../insight/index.js';
import { AlertRuleEntity, AutomationEntity } from '../../rules/index.js';
import { ImportEntity, ScheduledExportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { holdsData, type ImportRow } from './store.js';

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
  BatteryBaselineEntity,
  ScheduledExportEntity,
  ServiceEntity,
  ReminderEntity,
  TireSetEntity,
  VehicleLeaseEntity,
  DriveRuleEntity,
];

async function isUnused({ db, signalLog }: Needs<'db' | 'signalLog'>, vehicleId: number): Promise<boolean> {
  if ((await signalLog.fields(vehicleId)).length > 0) return false;
  for (const entity of SIGNS_OF_USE) if (await db.em().count(entity, { vehicle_id: vehicleId })) return false;
  return true;
}

function nameIn({ cars, report }: ImportRow, vin: string): string | null {
  return cars[vin]?.named ?? report?.vehicles.find((vehicle) => vehicle.vin === vin)?.name ?? null;
}

/** Takes back the name and the vehicle itself, whichever import gave them, as far as no other still does. */
export async function releaseCar(
  needs: Needs<'db' | 'signalLog' | 'registry'>,
  row: ImportRow,
  vin: string,
  id: number,
): Promise<void> {
  const { db, registry } = needs;
  const all = await db.em().findAll(ImportEntity, { orderBy: { id: 'asc' } });
  const ofCar = all.filter(({ cars }) => cars[vin]?.id === id);
  const staying = ofCar.filter((other) => other.id !== row.id && holdsData(other));
  const name = nameIn(row, vin);
  if (name && ofCar.some(({ cars }) => cars[vin]?.named)) {
    const synced_name = staying.map((other) => nameIn(other, vin)).find(Boolean) ?? null;
    await changeVehicles(db, { id, synced_name: name, synced_at: null }, { synced_name });
  }
  const origin = ofCar.map(({ cars }) => cars[vin]).find((car) => car?.created);
  if (!origin || staying.length > 0 || !(await isUnused(needs, id))) return;
  await registry.delete(id);
  // The user did not delete it, so its signals are welcome again.
  if (!origin.revived) await registry.revive([vin]);
}
