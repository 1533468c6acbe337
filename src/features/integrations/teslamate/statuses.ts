import { geofenceAt } from '../../../domain/geofence.js';
import { type StatusInput, type StatusValues, statusValues } from '../../../domain/teslamate/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { StateEntity } from '../../history/index.js';
import type { Vehicle } from '../../vehicles/index.js';
import type { Needs } from '../needs.js';

type Stored = Pick<StatusInput, 'since' | 'timezone'>;

/** Gathers cars' values. What comes from the database is read once, until `forget`. */
export class Statuses {
  private readonly stored = new Map<number, Stored>();

  constructor(private readonly needs: Needs<'db' | 'live' | 'geofences' | 'settings'>) {}

  async of(vehicle: Vehicle): Promise<StatusValues> {
    const { geofences, live } = this.needs;
    const stored = this.stored.get(vehicle.id) ?? (await this.read(vehicle.id));
    this.stored.set(vehicle.id, stored);
    const geofence = geofenceAt(await geofences.forVehicle(vehicle.id), vehicle)?.name ?? null;
    return statusValues({ vehicle, signals: live.peek(vehicle.id), geofence, ...stored });
  }

  forget(vehicleId: number): void {
    this.stored.delete(vehicleId);
  }

  private async read(vehicle_id: number): Promise<Stored> {
    const { db, settings } = this.needs;
    const latest = await db.em().findOne(StateEntity, { vehicle_id }, { orderBy: { started_at: 'desc' } });
    const car = await db.em().findOne(VehicleEntity, { id: vehicle_id });
    return {
      // Always with six decimals, as TeslaMate writes it.
      since: latest && `${latest.started_at.slice(0, -1).padEnd(26, '0')}Z`,
      timezone: car?.owner_id ? await settings.timezoneOf(car.owner_id) : 'UTC',
    };
  }
}
