import { defineError, forbidden } from '../../../domain/errors.js';
import { DEFAULT_MARGIN } from '../../../domain/planning/index.js';
import { SECOND } from '../../../domain/time.js';
import { defined } from '../../../platform/database/index.js';
import { badField, type Caller } from '../../../platform/procedure/index.js';
import { GeofenceEntity, geofence } from '../../places/index.js';
import { checkAction } from '../../rules/index.js';
import { ChargePlanEntity, type ChargePlanRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { wakeAfterEdit } from '../runs/wake.js';
import { type ChargePlanChange, type ChargePlanInput, chargePlan, type OverrideMode } from './schema.js';

const planExists = defineError('CHARGE_PLAN_EXISTS', 409, 'This car already has a plan at this place.');

/** A key is held to its vehicles; a user keeps the right to see and remove what is theirs. */
export function ownedBy(
  { userId, key }: Caller,
  only?: number[],
): { owner_id: number; vehicle_id?: number[] } {
  const ids = only ?? key?.vehicleIds;
  return { owner_id: userId, ...(ids && { vehicle_id: [...ids] }) };
}

export class Plans {
  constructor(private readonly needs: Needs<'db' | 'bus' | 'queue' | 'directory'>) {}

  list(caller: Caller, only?: number[]): Promise<ChargePlanRow[]> {
    return this.needs.db.em().find(ChargePlanEntity, ownedBy(caller, only), { orderBy: { id: 'asc' } });
  }

  async load(caller: Caller, id: number): Promise<ChargePlanRow> {
    const row = (await this.needs.db.em().findOne(ChargePlanEntity, id)) ?? chargePlan.missing();
    if (caller.key?.vehicleIds?.includes(row.vehicle_id) === false)
      throw forbidden('The API key does not cover its vehicle.');
    return row;
  }

  async create(caller: Caller, input: ChargePlanInput): Promise<ChargePlanRow> {
    await this.assertMayCommand(caller, input.vehicle_id);
    checkLevels(input);
    const owner_id = await this.ownerAt(input.geofence_id, input.vehicle_id);
    const margin_s = input.margin_s ?? DEFAULT_MARGIN / SECOND;
    return this.needs.db.transaction(async (tx) => {
      const row = await tx.insertIfNew(ChargePlanEntity, { ...input, owner_id, margin_s });
      if (!row) throw planExists();
      await wakeAfterEdit(this.needs, tx, [row.vehicle_id]);
      return row;
    });
  }

  async update(caller: Caller, id: number, change: ChargePlanChange): Promise<ChargePlanRow> {
    const old = await this.load(caller, id);
    const { vehicle_id, geofence_id, enabled, ...levels } = { ...old, ...defined(change) };
    await this.assertMayCommand(caller, vehicle_id);
    checkLevels(levels);
    if (geofence_id === null && enabled)
      throw badField('geofence_id', 'Its place was deleted. Choose another first');
    if (geofence_id === null || geofence_id === old.geofence_id) return this.write(id, change);
    const owner_id = await this.ownerAt(geofence_id, vehicle_id);
    if (await this.needs.db.em().count(ChargePlanEntity, { vehicle_id, geofence_id })) throw planExists();
    return this.write(id, { ...change, owner_id });
  }

  override({ id }: ChargePlanRow, override: OverrideMode): Promise<ChargePlanRow> {
    return this.write(id, { override });
  }

  async delete(caller: Caller, id: number): Promise<void> {
    const { vehicle_id } = await this.load(caller, id);
    await this.needs.db.transaction(async (tx) => {
      await tx.em().nativeDelete(ChargePlanEntity, { id });
      await wakeAfterEdit(this.needs, tx, [vehicle_id]);
    });
  }

  assertMayCommand(caller: Caller, vehicleId: number): Promise<void> {
    return checkAction(this.needs, caller, [vehicleId], { command: 'charge_start' });
  }

  /** A plan belongs to the owner of its place, and sends its commands as them. */
  private async ownerAt(geofenceId: number, vehicleId: number): Promise<number> {
    const { db, directory } = this.needs;
    const { owner_id } = (await db.em().findOne(GeofenceEntity, geofenceId)) ?? geofence.missing();
    const owner = await directory.callerFor(owner_id);
    if (!owner || !(await directory.may(owner, vehicleId, 'driver')))
      throw badField('geofence_id', 'The owner of this place may not command the car');
    return owner_id;
  }

  private write(id: number, change: Partial<ChargePlanRow>): Promise<ChargePlanRow> {
    return this.needs.db.transaction(async (tx) => {
      const [row = chargePlan.missing()] = await tx.update(ChargePlanEntity, { id }, change);
      await wakeAfterEdit(this.needs, tx, [row.vehicle_id]);
      return row;
    });
  }
}

function checkLevels({
  min_level = 0,
  target_level,
}: Pick<ChargePlanInput, 'min_level' | 'target_level'>): void {
  if (min_level > target_level) throw badField('min_level', 'Must not be above the target');
}
