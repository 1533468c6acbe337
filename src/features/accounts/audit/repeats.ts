import type { Sql } from '../../../platform/database/index.js';
import { networkOf } from '../rate-limits/network.js';
import type { NewEntry } from './entry.js';
import { Tally } from './tally.js';

const ENTRIES_PER_CLIENT = 50;
const ENTRIES_IN_ALL = 1000;

/** The tallies of one stretch of time. Their number is bounded, however a flood varies its calls. */
export class Repeats {
  private readonly tallies = new Map<string, Tally>();
  private readonly entriesByClient = new Map<string, number>();

  constructor(private readonly db: Sql) {}

  tallyFor(entry: NewEntry): Tally {
    const known = this.tallies.get(JSON.stringify(entry));
    if (known) return known;
    if (this.tallies.size >= ENTRIES_IN_ALL) return this.open(restOfFlood(entry, null));
    const network = entry.address && networkOf(entry.address);
    // By user too, so that a flood does not blur the entries of others behind the same address.
    const client = `${network} ${entry.user_id}`;
    const entries = this.entriesByClient.get(client) ?? 0;
    if (entries >= ENTRIES_PER_CLIENT) {
      const { user_id, actor, impersonator_id, impersonator } = entry;
      return this.open({ ...restOfFlood(entry, network), user_id, actor, impersonator_id, impersonator });
    }
    this.entriesByClient.set(client, entries + 1);
    return this.open(entry);
  }

  private open(entry: NewEntry): Tally {
    const key = JSON.stringify(entry);
    const tally = this.tallies.get(key) ?? new Tally(this.db, entry);
    this.tallies.set(key, tally);
    return tally;
  }
}

function restOfFlood({ outcome }: NewEntry, address: string | null): NewEntry {
  return {
    action: '*',
    user_id: null,
    actor: null,
    impersonator_id: null,
    impersonator: null,
    api_key_id: null,
    address,
    outcome,
    error_code: null,
    details: {},
    vehicle_ids: [],
  };
}
