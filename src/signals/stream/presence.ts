import { messageOf } from '../../domain/errors.js';
import type { Signal } from '../../domain/signals/index.js';
import { DAY, type Micros, SECOND } from '../../domain/time.js';
import type { Platform } from '../../platform/platform.js';
import { CarSocketEntity } from '../entities.js';

export const RENEWAL: Micros = 30 * SECOND;
/** A row that is not renewed for this long is a dead replica's. */
export const LAPSE: Micros = 3 * RENEWAL;

/**
 * Tells when a car goes online and offline. Each replica keeps a row for each car that is connected to it,
 * so that a late close on one does not take offline a car that has moved to another.
 */
export class Presence {
  /** The latest change of each car that has one under way. A car's changes take turns. */
  private readonly changes = new Map<string, Promise<void>>();
  /** The ends that were not reported because another replica had the car. That one may prove to be dead. */
  private readonly withheld = new Map<string, Signal>();
  private renewal: Promise<unknown> = Promise.resolve();
  private lastEventAt: Micros = 0;

  constructor(
    private readonly platform: Pick<Platform, 'db' | 'clock' | 'log' | 'leases'>,
    private readonly report: (signal: Signal) => void,
  ) {}

  /** The car's first socket to this replica has opened. */
  arrive(vin: string): void {
    this.inTurn(vin, async () => {
      this.withheld.delete(vin);
      await this.claim([vin]).catch((error) => this.doubt(error));
      // Timed after the row, as `leave` is before its look: if that missed the row, this is the later event.
      this.report(this.event(vin, 'online'));
    });
  }

  /** Its last socket to this replica has closed. */
  leave(vin: string): void {
    this.inTurn(vin, async () => {
      const offline = this.event(vin, 'offline');
      const elsewhere = await this.release(vin).catch((error) => this.doubt(error));
      if (elsewhere) this.withheld.set(vin, offline);
      else this.report(offline);
    });
  }

  /** Keeps the rows of the cars that are connected here from lapsing, and reports what dead replicas held back. */
  async review(connected: string[]): Promise<void> {
    const { db, clock } = this.platform;
    if (connected.length > 0) {
      // Changes wait for it, or it could bring back the row of a car that leaves meanwhile.
      const renewal = this.claim(connected);
      this.renewal = renewal.catch(() => {});
      await renewal;
      await db.em().nativeDelete(CarSocketEntity, { seen_at: { $lt: clock.now() - DAY } });
    }
    // An end that is still being looked into may be one to withhold.
    await Promise.all(this.changes.values());
    const due = [...this.withheld.values()].filter(({ ts }) => clock.now() - ts > LAPSE);
    for (const offline of due) {
      const { vin, ts } = offline;
      const rows = await db.em().find(CarSocketEntity, { vin });
      const suspects = rows.filter(({ seen_at }) => seen_at >= ts - LAPSE);
      if (this.withheld.get(vin) !== offline) continue;
      this.withheld.delete(vin);
      // A replica that lived on has renewed its row since, or removed it.
      if (suspects.length > 0 && suspects.every(({ seen_at }) => seen_at <= ts)) this.report(offline);
    }
  }

  /** Withdraws this replica's rows without a word about the cars. */
  async stop(): Promise<void> {
    const { db, leases } = this.platform;
    await Promise.all([this.renewal, ...this.changes.values()]);
    await db
      .em()
      .nativeDelete(CarSocketEntity, { holder: leases.holder })
      .catch((error) => this.doubt(error));
  }

  private async claim(vins: string[]): Promise<void> {
    const { db, clock, leases } = this.platform;
    const rows = vins.map((vin) => ({ vin, holder: leases.holder, seen_at: clock.now() }));
    await db.em().upsertMany(CarSocketEntity, rows);
  }

  /** Tells whether another replica has the car. */
  private async release(vin: string): Promise<boolean> {
    const { db, clock, leases } = this.platform;
    await db.em().nativeDelete(CarSocketEntity, { vin, holder: leases.holder });
    return (await db.em().count(CarSocketEntity, { vin, seen_at: { $gte: clock.now() - LAPSE } })) > 0;
  }

  /** Without the database, what this replica saw has to do. */
  private doubt(error: unknown): void {
    this.platform.log.debug(`Cannot compare the cars' sockets with other replicas: ${messageOf(error)}`);
  }

  /** No two have the same time, or the second would pass for a duplicate. */
  private event(vin: string, value: 'online' | 'offline'): Signal {
    this.lastEventAt = Math.max(this.platform.clock.now(), this.lastEventAt + 1);
    return { vin, field: 'Connectivity', value, ts: this.lastEventAt };
  }

  private inTurn(vin: string, change: () => Promise<void>): void {
    const done = Promise.all([this.changes.get(vin), this.renewal])
      .then(change)
      .then(() => {
        if (this.changes.get(vin) === done) this.changes.delete(vin);
      });
    this.changes.set(vin, done);
  }
}
