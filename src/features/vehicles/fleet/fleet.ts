import { asCarType } from '../../../domain/signals/index.js';
import {
  asCoordinates,
  asNumber,
  asText,
  firstNumber,
  heldIn,
  LEVEL_FIELDS,
  RANGE_FIELDS,
} from '../../../domain/signals/readings.js';
import type { FieldName, SignalValue } from '../../../domain/signals/types.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Where } from '../../../platform/database/index.js';
import { batched, type Caller, type Context } from '../../../platform/procedure/index.js';
import {
  changeVehicles,
  displayName,
  type LiveValues,
  VehicleEntity,
  type VehicleRow,
} from '../../../signals/index.js';
import { moveDependants, releaseDependants } from '../../accounts/index.js';
import { Hook } from '../../module.js';
import type { Needs } from '../needs.js';
import { currentState } from './current-state.js';
import type { Vehicle } from './schema.js';

/** Undoes what is set up for a vehicle outside the database, while its rows still stand. */
export const beforeVehicleDeleted = new Hook<(vehicleId: number) => Promise<void>>();

/** The fourth character of a VIN names the model. */
const MODEL_BY_VIN: Record<string, string> = {
  S: 'Model S',
  3: 'Model 3',
  X: 'Model X',
  Y: 'Model Y',
  C: 'Cybertruck',
  T: 'Semi',
};

export function describe(row: VehicleRow, live: LiveValues): Vehicle {
  const value = (field: FieldName): SignalValue | undefined => heldIn(live, field);
  const location = asCoordinates(value('Location'));
  const lastSeen = [...live.values()].reduce((newest, { ts }) => Math.max(newest, ts), 0);
  return {
    id: row.id,
    vehicle_id: row.vendor_id,
    vin: row.vin,
    display_name: displayName(row, live),
    labels: row.labels,
    model:
      asCarType(value('CarType'))?.replace(/^Model(?=\S)/, 'Model ') ??
      MODEL_BY_VIN[row.vin.charAt(3)] ??
      null,
    trim_badging: asText(value('Trim')),
    exterior_color: asText(value('ExteriorColor')),
    wheel_type: asText(value('WheelType')),
    software_version: asText(value('Version')),
    state: currentState(row, lastSeen),
    healthy: row.healthy,
    battery_level: firstNumber(LEVEL_FIELDS, value),
    range_m: firstNumber(RANGE_FIELDS, value),
    odometer_m: asNumber(value('Odometer')),
    latitude: location?.latitude ?? null,
    longitude: location?.longitude ?? null,
    last_seen_at: lastSeen > 0 ? formatTimestamp(lastSeen) : null,
    created_at: row.created_at,
    updated_at: row.updated_at,
  };
}

/** Vehicles as the API gives them: their rows, with their live values. */
export class Fleet {
  constructor(private readonly needs: Needs<'db' | 'live' | 'offers' | 'registry'>) {}

  async find(
    where: Where<VehicleRow>,
    page: { limit?: number | undefined; offset?: number } = {},
  ): Promise<Vehicle[]> {
    const { db, live } = this.needs;
    const rows = await db.em().find(VehicleEntity, where, { orderBy: { id: 'asc' }, ...page });
    await live.restore(rows.map(({ id }) => id));
    return rows.map((row) => describe(row, live.peek(row.id)));
  }

  async setLabels(id: number, labels: Vehicle['labels']): Promise<void> {
    await changeVehicles(this.needs.db, { id }, { labels });
  }

  count(where: Where<VehicleRow>): Promise<number> {
    return this.needs.db.em().count(VehicleEntity, where);
  }

  async delete(id: number, move?: { by: Caller; to: number | undefined }): Promise<void> {
    const { offers, registry } = this.needs;
    if (move) await moveDependants(offers, move.by, { kind: 'vehicle', id }, move.to);
    const [car] = await this.find({ id });
    for (const undo of offers.of(beforeVehicleDeleted)) await undo(id);
    // The VIN goes with the car, and other users' rules keep this name.
    const name = car?.display_name ?? null;
    await registry.delete(id, (tx) => releaseDependants(offers, tx, { kind: 'vehicle', id, name }));
  }

  readonly get: (ctx: Context, id: number) => Promise<Vehicle | undefined> = batched(
    async (_, ids: readonly number[]) => {
      const found = await this.find({ id: [...new Set(ids)] });
      const byId = new Map(found.map((vehicle) => [vehicle.id, vehicle]));
      return ids.map((id) => byId.get(id));
    },
  );
}
