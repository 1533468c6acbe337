import { formatTimestamp, MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import { restored, resync } from '../../../platform/bus/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { StreamedBatch } from '../../../signals/index.js';
import type { Settings } from '../../accounts/index.js';
import { type Bill, billOf, type Count, type Kind, type Month, monthOf } from './bill.js';

export type MonthUsage = Bill & Month & { budgetUsd: number };

/** How long counts wait in memory, and so how far one replica's view trails another's. */
export const FLUSH_INTERVAL: Micros = 10 * SECOND;
const PERIOD: Micros = 15 * MINUTE;

type PeriodCount = Count & { period: Micros };

/** Counts in memory, and adds to the database's counts now and then, as every replica does. */
export class Meter {
  private pending = new Map<string, PeriodCount>();
  private stored: { counts: Count[]; monthStart: Micros; readAt: Micros } | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Platform & { settings: Settings }) {
    services.bus.subscribe(restored, () => this.pending.clear());
    services.bus.subscribe(resync, () => {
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
    const now = this.services.clock.now();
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
    const { monthly_budget_usd: budgetUsd } = await this.services.settings.install();
    return this.inTurn(async () => {
      const month = monthOf(this.services.clock.now());
      const stored = await this.storedCounts(month);
      const pending = [...this.pending.values()].filter(({ period }) => period >= month.monthStart);
      return { ...billOf([...stored, ...pending]), ...month, budgetUsd };
    });
  }

  flush(): Promise<void> {
    return this.inTurn(async () => {
      if (this.pending.size === 0) return;
      const counts = [...this.pending.values()];
      this.pending = new Map();
      try {
        // In key order, so that two replicas cannot deadlock.
        await this.services.db.query(
          `insert into api_usage (period_start, vehicle_id, kind, count)
           select * from jsonb_to_recordset($1) as t(period timestamptz, "vehicleId" int, kind text, count bigint)
           order by 1, 2, 3
           on conflict (period_start, vehicle_id, kind) do update set count = api_usage.count + excluded.count`,
          [JSON.stringify(counts.map((count) => ({ ...count, period: formatTimestamp(count.period) })))],
        );
        this.stored = null;
      } catch (error) {
        for (const { vehicleId, kind, count, period } of counts) this.add(vehicleId, kind, count, period);
        throw error;
      }
    });
  }

  private async storedCounts({ monthStart, monthEnd }: Month): Promise<Count[]> {
    const now = this.services.clock.now();
    if (this.stored?.monthStart !== monthStart || now - this.stored.readAt >= FLUSH_INTERVAL) {
      const counts = await this.services.db.query<Count>(
        `select vehicle_id as "vehicleId", kind, sum(count) as count from api_usage
         where period_start >= $1 and period_start < $2 group by 1, 2`,
        [formatTimestamp(monthStart), formatTimestamp(monthEnd)],
      );
      this.stored = { counts, monthStart, readAt: now };
    }
    return this.stored.counts;
  }

  /** A read beside a flush would see the counts on their way twice, or not at all. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
