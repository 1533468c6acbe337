import { MINUTE, type Micros } from '../../../domain/time.js';
import { restored } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Needs } from '../needs.js';
import { networkOf } from '../rate-limits/network.js';
import { addRepeats, insertEntry } from './audit.sql.js';
import { type CallOutcome, entryOf, type NewEntry, restOfFlood } from './entry.js';

const REPEAT_WINDOW: Micros = 10 * MINUTE;
const ENTRIES_PER_CLIENT = 50;
const ENTRIES_IN_ALL = 1000;

/** One entry that stands for many calls. Those that arrive during a write share the next write. */
class Tally {
  private id: number | null = null;
  private unwritten = 0;
  private lastAt: Micros = 0;
  private lastWrite: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Sql,
    private readonly entry: NewEntry,
  ) {}

  add(at: Micros): Promise<void> {
    this.lastAt = at;
    if (this.unwritten++ === 0) {
      const write = (): Promise<void> => this.write();
      this.lastWrite = this.lastWrite.then(write, write);
    }
    return this.lastWrite;
  }

  private async write(): Promise<void> {
    const count = this.unwritten;
    this.unwritten = 0;
    if (this.id === null) this.id = await insertEntry(this.db, this.entry, this.lastAt, count);
    else await addRepeats(this.db, this.id, count, this.lastAt);
  }
}

export class AuditLog {
  /** Those of the present window. Their number is bounded, however a flood varies its calls. */
  private readonly tallies = new Map<string, Tally>();
  private readonly entriesByClient = new Map<string, number>();
  private windowEndsAt: Micros = -Infinity;

  constructor(private readonly needs: Needs<'db' | 'clock' | 'log' | 'bus'>) {
    // The tallies hold ids of entries.
    needs.bus.subscribe(restored, () => this.openWindow(-Infinity));
  }

  /** Never throws. */
  async record(outcome: CallOutcome): Promise<void> {
    const { db, clock, log } = this.needs;
    try {
      const entry = entryOf(outcome);
      const now = clock.now();
      // Anybody can cause errors, and a sender of signals calls all day.
      const { tallied, access } = outcome.call.meta;
      if (outcome.error || tallied || access.action === 'ingest') await this.count(entry, now);
      else await insertEntry(db, entry, now);
    } catch (err) {
      // The call has happened, so its reply must not say otherwise.
      log.error({ err, path: outcome.call.path, userId: outcome.caller?.userId }, 'Lost an audit entry');
    }
  }

  private openWindow(endsAt: Micros): void {
    this.windowEndsAt = endsAt;
    this.tallies.clear();
    this.entriesByClient.clear();
  }

  private count(given: NewEntry, now: Micros): Promise<void> {
    if (now >= this.windowEndsAt) this.openWindow(now + REPEAT_WINDOW);
    const entry = this.tallies.has(JSON.stringify(given)) ? given : this.withinBounds(given);
    const key = JSON.stringify(entry);
    const tally = this.tallies.get(key) ?? new Tally(this.needs.db, entry);
    this.tallies.set(key, tally);
    return tally.add(now);
  }

  private withinBounds(entry: NewEntry): NewEntry {
    const nobody = { user_id: null, actor: null, impersonator_id: null, impersonator: null };
    if (this.tallies.size >= ENTRIES_IN_ALL) return { ...restOfFlood(entry, null), ...nobody };
    const network = entry.address && networkOf(entry.address);
    // By user too, so that a flood does not blur the entries of others behind the same address.
    const client = `${network} ${entry.user_id}`;
    const entries = this.entriesByClient.get(client) ?? 0;
    if (entries >= ENTRIES_PER_CLIENT) return restOfFlood(entry, network);
    this.entriesByClient.set(client, entries + 1);
    return entry;
  }
}
