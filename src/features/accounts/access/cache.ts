import { type Micros, SECOND } from '../../../domain/time.js';
import { defineTopic, resync, type Topic } from '../../../platform/bus/index.js';
import { vehicleCreated, vehicleDeleted } from '../../../signals/index.js';
import type { Needs } from '../needs.js';

/** Somebody gained or lost access to something. */
export const accessChanged = defineTopic('accessChanged');

/** How long a change may go unseen by a replica that missed its message. */
export const FRESH_FOR: Micros = 5 * SECOND;

export const ACCESS_TOPICS: readonly Topic[] = [accessChanged, vehicleCreated, vehicleDeleted, resync];

/** Answers about access, forgotten at any change and after a few seconds. */
export class AccessCache<Key, Value> {
  private readonly entries = new Map<Key, Promise<Value>>();
  private since: Micros = 0;

  constructor(
    private readonly needs: Needs<'bus' | 'clock'>,
    private readonly load: (key: Key) => Promise<Value>,
  ) {
    for (const topic of ACCESS_TOPICS) needs.bus.subscribe(topic, () => this.entries.clear());
  }

  clear(): void {
    this.entries.clear();
  }

  /** `load` is for a caller that can load several keys at once. */
  get(key: Key, load: (key: Key) => Promise<Value> = this.load): Promise<Value> {
    const now = this.needs.clock.now();
    if (Math.abs(now - this.since) >= FRESH_FOR) {
      this.entries.clear();
      this.since = now;
    }
    let entry = this.entries.get(key);
    if (!entry) {
      entry = load(key);
      this.entries.set(key, entry);
      entry.catch(() => this.entries.delete(key));
    }
    return entry;
  }
}
