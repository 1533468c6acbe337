import pMap from 'p-map';
import { messageOf } from '../../../domain/errors.js';
import { groupBy } from '../../../domain/group-by.js';
import { type Micros, SECOND } from '../../../domain/time.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import type { Listing } from './observe.js';

/** Reads each account's vehicle list, which tells who is awake without waking anyone. */
export class VehicleLists {
  private readonly readAt = new Map<number, Micros>();

  constructor(private readonly needs: Needs<'config' | 'clock'> & { tesla: TeslaLink }) {}

  /** By VIN, for the accounts whose turn has come. */
  async read(cars: readonly LinkedVehicle[], stopping?: AbortSignal): Promise<Map<string, Listing>> {
    const { tesla, config, clock } = this.needs;
    const dueSince = clock.now() - config.POLL_LIST_INTERVAL_S * SECOND;
    const due = cars.filter(({ userId }) => (this.readAt.get(userId) ?? 0) <= dueSince);
    const accounts = groupBy(due, ({ userId }) => userId);

    const listings = new Map<string, Listing>();
    const readAccount = async ([userId, own]: [number, LinkedVehicle[]]): Promise<void> => {
      if (stopping?.aborted) return;
      this.readAt.set(userId, clock.now());
      try {
        const listed = await tesla.listVehicles(userId);
        const states = new Map(listed.map(({ vin, state }) => [vin, state]));
        for (const { vin } of own) listings.set(vin, { state: states.get(vin) ?? null });
      } catch (error) {
        for (const { vin } of own) listings.set(vin, { problem: messageOf(error) });
      }
    };
    await pMap(accounts, readAccount, { concurrency: config.POLL_CONCURRENCY });
    return listings;
  }
}
