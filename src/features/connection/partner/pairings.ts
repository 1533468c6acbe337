import { groupBy } from '../../../domain/group-by.js';
import { MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import { VehicleEntity } from '../../../signals/index.js';
import { reasonOf } from '../../../tesla/index.js';
import { SyncedVehicleEntity } from '../entities.js';
import type { FleetStatus, TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import type { Streaming } from '../streaming/streaming.js';
import type { PairingState } from './schema.js';

export interface AccountCar {
  vehicleId: number;
  vin: string;
  name: string | null;
  pairing: PairingState | null;
}

/** Somebody may be standing at the car with their phone. */
const WHILE_UNPAIRED: Micros = 5 * SECOND;
const ONCE_PAIRED: Micros = MINUTE;

function stateOf({ keyPaired, signingRequired }: FleetStatus): PairingState | null {
  if (keyPaired) return 'paired';
  if (signingRequired === false) return 'not_needed';
  return keyPaired === null ? null : 'unpaired';
}

/** Notices which cars hold the key, with one free call for an account, and starts the streams that waited. */
export class Pairings {
  private readonly askedAt = new Map<number, Micros>();

  constructor(
    private readonly needs: Needs<'db' | 'clock' | 'log'> & { tesla: TeslaLink; streaming: Streaming },
  ) {}

  /** The cars of the user's Tesla account, as last seen. */
  async carsOf(userId: number): Promise<AccountCar[]> {
    const { db, tesla } = this.needs;
    const link = await tesla.links.find(userId);
    const rows = link ? await db.em().find(SyncedVehicleEntity, { link_id: link.id }) : [];
    const pairings = new Map(rows.map(({ vehicle_id, pairing }) => [vehicle_id, pairing]));
    const vehicles = await db.em().find(VehicleEntity, [...pairings.keys()], { orderBy: { id: 'asc' } });
    return vehicles.map(({ id, vin, synced_name }) => ({
      vehicleId: id,
      vin,
      name: synced_name,
      pairing: pairings.get(id) ?? null,
    }));
  }

  /** Asks Tesla, unless it was asked a moment ago. */
  async watch(userId: number): Promise<void> {
    const cars = await this.carsOf(userId);
    const settled = cars.every(({ pairing }) => pairing === 'paired' || pairing === 'not_needed');
    const since = this.needs.clock.now() - (this.askedAt.get(userId) ?? Number.NEGATIVE_INFINITY);
    if (since >= (settled ? ONCE_PAIRED : WHILE_UNPAIRED)) await this.check(userId, cars);
  }

  /** The background round, for the cars whose streams wait. */
  async checkAwaited(): Promise<void> {
    const { tesla, streaming } = this.needs;
    const awaited = await streaming.awaitingPairing(null);
    if (awaited.length === 0) return;
    const cars = (await tesla.linkedVehicles()).filter(
      (car) => !car.relay && awaited.includes(car.vehicleId),
    );
    for (const [userId, own] of groupBy(cars, (car) => car.userId)) await this.check(userId, own);
  }

  /** Where Tesla does not answer, what was known stands. */
  private async check(userId: number, cars: { vehicleId: number; vin: string }[]): Promise<void> {
    const { db, clock, log, tesla, streaming } = this.needs;
    if (cars.length === 0) return;
    this.askedAt.set(userId, clock.now());
    const statuses = await tesla.fleetStatusOfAll(userId, cars).catch((error: unknown) => {
      log.debug({ reason: reasonOf(error) }, 'Tesla did not say which cars are paired');
      return [];
    });
    for (const [pairing, group] of groupBy([...statuses], ([, status]) => stateOf(status))) {
      const ids = group.map(([vehicleId]) => vehicleId);
      if (pairing) await db.update(SyncedVehicleEntity, { vehicle_id: ids }, { pairing });
      if (pairing === 'paired') await streaming.resumePaired(ids);
    }
  }
}
