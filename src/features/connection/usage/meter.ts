import pLimit from 'p-limit';
import { MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import { restored, resync } from '../../../platform/bus/index.js';
import type { StreamedBatch } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { type Count, type Kind, type Month, monthOf, type PeriodCount, usdOf } from './bill.js';
import { addCounts, countMonth } from './usage.sql.js';

export type MeterNeeds = Needs<'db' | 'bus' | 'clock' | 'settings'>;
export type MonthUsage = Month & { spentUsd: number; budgetUsd: number };

/** How long counts wait in memory, and so how far one replica's view trails another's. */
export const FLUSH_INTERVAL: Micros = 10 * SECOND;
const PERIOD: Micros = 15 * MINUTE;

/** Counts in memory, and adds to the database's counts now and then, as every replica does. */
export class Meter {
  private pending = new Map<string, PeriodCount>();
  private stored: { counts: Count[]; monthStart: Micros; readAt: Micros } | null = null;
  /** A read beside a flush would see the counts on their way twice, or not at all. */
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: MeterNeeds) {
    needs.bus.subscribe(restored, () => this.pending.clear());
    needs.bus.subscribe(resync, () => {
      this.stored = null;
    });
  }

  add(vehicleId: number, kind: Kind, count: number, time: Micros): void {
    const period = time - (time % PERIOD);
    const key = `${period} ${vehicleId} ${kind}`;
    const entry = this.pending.get(key);
    if (entry) entry.count += count;
    else this.pending.set(key, { period, vehicleId, kind, count });
  }

  /** A signal counts at its own time, so that a replayed recording does not spend this month's budget. */
  addSignals({ samples, stored }: StreamedBatch): void {
    const now = this.needs.clock.now();
    let run: PeriodCount | undefined;
    const close = (): void => run && this.add(run.vehicleId, run.kind, run.count, run.period);
    // The log tells how many were new, not which. What a broker delivers again comes first.
    for (const { vehicleId, field, ts } of samples.slice(samples.length - stored)) {
      if (field === 'Connectivity') continue;
      const time = Math.min(ts, now);
      const period = time - (time % PERIOD);
      if (run?.vehicleId !== vehicleId || run.period !== period) {
        close();
        run = { period, vehicleId, kind: 'signals', count: 0 };
      }
      run.count++;
    }
    close();
  }

  /** The install's bill so far, with what this replica has not yet written. */
  async month(): Promise<MonthUsage> {
    const { monthly_budget_usd: budgetUsd } = await this.needs.settings.install();
    return this.inTurn(async () => {
      const month = monthOf(this.needs.clock.now());
      const stored = await this.storedCounts(month);
      const pending = [...this.pending.values()].filter(({ period }) => period >= month.monthStart);
      return { ...month, spentUsd: usdOf([...stored, ...pending]), budgetUsd };
    });
  }

  flush(): Promise<void> {
    return this.inTurn(async () => {
      if (this.pending.size === 0) return;
      const counts = [...this.pending.values()];
      this.pending = new Map();
      try {
        await addCounts(this.needs.db, counts);
        this.stored = null;
      } catch (error) {
        for (const { vehicleId, kind, count, period } of counts) this.add(vehicleId, kind, count, period);
        throw error;
      }
    });
  }

  private async storedCounts(month: Month): Promise<Count[]> {
    const { monthStart } = month;
    const now = this.needs.clock.now();
    if (this.stored?.monthStart !== monthStart || now - this.stored.readAt >= FLUSH_INTERVAL)
      this.stored = { counts: await countMonth(this.needs.db, month), monthStart, readAt: now };
    return this.stored.counts;
  }
}
