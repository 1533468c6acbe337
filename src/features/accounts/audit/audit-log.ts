import { MINUTE, type Micros } from '../../../domain/time.js';
import { restored } from '../../../platform/bus/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { Auditor } from '../access/parts.js';
import { type CallOutcome, entryOf } from './entry.js';
import { Repeats } from './repeats.js';
import { insertEntry } from './store.js';

const REPEAT_WINDOW: Micros = 10 * MINUTE;

export class AuditLog implements Auditor {
  private window: { repeats: Repeats; endsAt: Micros } | null = null;

  constructor(private readonly platform: Pick<Platform, 'db' | 'clock' | 'log' | 'bus'>) {
    // The tallies hold ids of entries.
    platform.bus.subscribe(restored, () => {
      this.window = null;
    });
  }

  async record(outcome: CallOutcome): Promise<void> {
    const { db, clock, log } = this.platform;
    try {
      const entry = entryOf(outcome);
      const now = clock.now();
      // Anybody can cause errors, and a sender of signals calls all day.
      if (outcome.error || outcome.call.meta.access.action === 'ingest') {
        await this.repeatsAt(now).tallyFor(entry).add(now);
      } else await insertEntry(db, entry, now);
    } catch (err) {
      // The call has happened, so its reply must not say otherwise.
      log.error({ err, path: outcome.call.path, userId: outcome.caller?.userId }, 'Lost an audit entry');
    }
  }

  private repeatsAt(now: Micros): Repeats {
    if (!this.window || now >= this.window.endsAt) {
      this.window = { repeats: new Repeats(this.platform.db), endsAt: now + REPEAT_WINDOW };
    }
    return this.window.repeats;
  }
}
