import { createHash } from 'node:crypto';
import { SECOND } from '../../../domain/time.js';
import { TAKEN_OVER } from '../../../platform/leases.sql.js';
import type { Platform } from '../../../platform/platform.js';

/** Short, because the backlog of a killed process waits this long. Losing a lease only costs a reconnect. */
const LEASE_SPAN = 4 * SECOND;
/** How long a session that came back after it was drained can go unread. */
const RECHECK_AFTER = 15 * SECOND;
/** A backup does not say which slots were in use, and MQTT cannot list sessions. The lowest are taken first. */
const SLOTS_TO_GUESS = 64;

// These stand in a row in place of a holder.
const DRAINED = 'drained';
const GUESSED = 'guessed';

interface AbandonedSlot {
  clientId: string;
  /** No replica is known to have used it. */
  guessed: boolean;
}

/** Names the shared subscription that the slot's session is in. */
export function groupOf(clientId: string): string {
  return clientId.slice(0, clientId.lastIndexOf('-'));
}

/**
 * The MQTT client ids of one install, each leased under its own name. An expired row is a queue that nobody
 * reads. The row stays even once that is drained: a replica that is cut off from the database subscribes
 * again without its lease, as it must when the broker restarts during an outage, and may then die.
 */
export class Slots {
  /** A session remembers its subscriptions, so another topic base needs other sessions. */
  private readonly base: string;

  constructor(private readonly platform: Pick<Platform, 'config' | 'leases' | 'installId'>) {
    const topicBase = platform.config.FLEET_TELEMETRY_TOPIC_BASE;
    this.base = createHash('sha256').update(topicBase).digest('hex').slice(0, 6);
  }

  async takeLowest(except: { has(clientId: string): boolean } = new Set()): Promise<string> {
    for (let slot = 0; ; slot++) {
      const clientId = this.clientId(this.platform.installId, slot);
      if (!except.has(clientId) && (await this.hold(clientId))) return clientId;
    }
  }

  /** Takes or renews the slot. False when another replica has it. */
  hold(clientId: string): Promise<boolean> {
    return this.platform.leases.acquire(clientId, LEASE_SPAN);
  }

  /** Under any install id, since a restore that takes over changes it. */
  async abandoned(): Promise<AbandonedSlot[]> {
    const leases = await this.platform.leases.list();
    const takenOver = leases.find(({ name }) => name === TAKEN_OVER);
    if (takenOver) {
      const guesses = Array.from({ length: SLOTS_TO_GUESS }, (_, slot) =>
        this.clientId(takenOver.holder, slot),
      );
      await this.platform.leases.replace(takenOver, guesses, GUESSED);
      return this.abandoned();
    }
    const isSlot = new RegExp(`^voltrail-.+-${this.base}-[0-9]+$`);
    return leases
      .filter(
        ({ name, holder, expiredFor }) =>
          isSlot.test(name) && expiredFor > (holder === DRAINED ? RECHECK_AFTER : 0),
      )
      .map(({ name, holder }) => ({ clientId: name, guessed: holder === GUESSED }));
  }

  /** Leaves the slot and its session to the next start, or to a survivor. */
  async abandon(clientId: string): Promise<void> {
    await this.platform.leases.acquire(clientId, 0);
  }

  /** For a slot whose session is gone from the broker. It is free to take, and is looked at again later. */
  markDrained(clientId: string): Promise<void> {
    return this.platform.leases.leave(clientId, DRAINED);
  }

  /** For a guess that was wrong. */
  forget(clientId: string): Promise<void> {
    return this.platform.leases.release(clientId);
  }

  private clientId(installId: string, slot: number): string {
    return `voltrail-${installId}-${this.base}-${slot}`;
  }
}
