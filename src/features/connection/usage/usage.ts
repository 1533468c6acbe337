import pLimit from 'p-limit';
import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import { ApiLogEntity, ApiUsageEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { NO_VEHICLE } from './bill.js';
import { Meter, type MeterNeeds, type MonthUsage } from './meter.js';
import { addCalls, type LoggedCall } from './usage.sql.js';

/** Bounds the memory that a database outage can take. */
const MAX_WAITING = 10_000;
const MAX_TEXT = 4000;

/** Short, and without what PostgreSQL cannot store: one such row would hold up all the others. */
function storable(text: string): string {
  return text.slice(0, MAX_TEXT).replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

/** Keeps track of what passes between the install and Tesla: it meters signals and calls, and logs the calls. */
export class Usage {
  private readonly meter: Meter;
  private readonly inTurn = pLimit(1);
  private waiting: LoggedCall[] = [];

  constructor(private readonly needs: MeterNeeds & Needs<'config' | 'intake'>) {
    this.meter = new Meter(needs);
    needs.intake.onStreamed((batch) => this.meter.addSignals(batch));
  }

  record(call: Omit<LoggedCall, 'called_at'>): void {
    const now = this.needs.clock.now();
    this.meter.add(call.vehicle_id ?? NO_VEHICLE, call.billing ?? 'free', 1, now);
    if (this.waiting.length >= MAX_WAITING) this.waiting.shift();
    this.waiting.push({
      ...call,
      called_at: formatTimestamp(now),
      path: storable(call.path),
      request_body: call.request_body && storable(call.request_body),
      error: call.error && storable(call.error),
    });
  }

  month(): Promise<MonthUsage> {
    return this.meter.month();
  }

  /** The vehicles that have. The meter counts only what was streamed, where the log also holds polls and imports. */
  async streamedSince(time: Micros): Promise<Set<number>> {
    await this.meter.flush();
    const since = { kind: 'signals', period_start: { $gte: formatTimestamp(time) } } as const;
    const rows = await this.needs.db
      .em()
      .qb(ApiUsageEntity)
      .select('vehicle_id', true)
      .where(since)
      .execute();
    return new Set(rows.map(({ vehicle_id }) => vehicle_id));
  }

  async flush(): Promise<void> {
    await this.meter.flush();
    await this.inTurn(async () => {
      const calls = this.waiting.splice(0);
      if (calls.length === 0) return;
      await addCalls(this.needs.db, calls).catch((error: unknown) => {
        this.waiting = [...calls, ...this.waiting].slice(-MAX_WAITING);
        throw error;
      });
    });
  }

  async pruneCalls(): Promise<void> {
    const { db, clock, config } = this.needs;
    if (config.API_LOG_RETENTION_DAYS === 0) return;
    const oldest = formatTimestamp(clock.now() - config.API_LOG_RETENTION_DAYS * DAY);
    await db.em().nativeDelete(ApiLogEntity, { called_at: { $lt: oldest } });
  }
}
