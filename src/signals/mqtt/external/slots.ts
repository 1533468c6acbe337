import { createHash } from 'node:crypto';
import { SECOND } from '../../../domain/time.js';
import type { Platform } from '../../../platform/services.js';

/** Short, because the backlog of a killed process waits this long. Losing a lease only costs a reconnect. */
const LEASE_SPAN = 4 * SECOND;

/**
 * The MQTT client ids of one install, each leased under its own name. A lease's row stays for as long as
 * the broker may hold a session under that id, so an expired row is a queue that nobody reads.
 */
export class Slots {
  /** Names the shared subscription, and starts every client id. */
  readonly group: string;

  constructor(private readonly platform: Pick<Platform, 'config' | 'db' | 'leases' | 'installId'>) {
    // A session remembers its subscriptions, so another topic base needs other sessions.
    const base = createHash('sha256').update(platform.config.FLEET_TELEMETRY_TOPIC_BASE).digest('hex');
    this.group = `voltrail-${platform.installId}-${base.slice(0, 6)}`;
  }

  async takeLowest(except: { has(clientId: string): boolean } = new Set()): Promise<string> {
    for (let slot = 0; ; slot++) {
      const clientId = `${this.group}-${slot}`;
      if (!except.has(clientId) && (await this.hold(clientId))) return clientId;
    }
  }

  /** Takes or renews the slot. False when another replica has it. */
  hold(clientId: string): Promise<boolean> {
    return this.platform.leases.acquire(clientId, LEASE_SPAN);
  }

  async abandoned(): Promise<string[]> {
    const rows = await this.platform.db.query<{ name: string }>(
      'select name from leases where starts_with(name, $1) and expires_at < now()',
      [`${this.group}-`],
    );
    return rows.map((row) => row.name);
  }

  /** Leaves the slot and its session to the next start, or to a survivor. */
  async abandon(clientId: string): Promise<void> {
    await this.platform.leases.acquire(clientId, 0);
  }

  /** For a slot whose session is gone from the broker. */
  forget(clientId: string): Promise<void> {
    return this.platform.leases.release(clientId);
  }
}
