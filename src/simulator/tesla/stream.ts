import { z } from 'zod';
import { distanceBetween } from '../../domain/geometry.js';
import type { RawSignal } from '../../domain/signals/index.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../domain/time.js';

const FieldConfig = z.object({
  interval_seconds: z.int().positive(),
  minimum_delta: z.number().nonnegative().optional(),
  resend_interval_seconds: z.int().positive().optional(),
});
type FieldConfig = z.infer<typeof FieldConfig>;

export const TelemetryConfig = z.object({
  hostname: z.string().regex(/^[a-z0-9.-]+$/i),
  port: z.int().min(1).max(65_535),
  ca: z.string().includes('-----BEGIN CERTIFICATE-----'),
  fields: z.record(z.string(), FieldConfig),
  alert_types: z.array(z.string()).optional(),
  delivery_policy: z.literal('latest').optional(),
  exp: z.int().optional(),
});
export type TelemetryConfig = z.infer<typeof TelemetryConfig>;

interface Reading {
  value: unknown;
  at: Micros;
}

const Position = z.object({ latitude: z.number(), longitude: z.number() });

/** Thins a car's changes down to what its telemetry config asks for. */
export class TelemetryStream {
  config: TelemetryConfig | null = null;
  private readonly latest = new Map<string, Reading>();
  private readonly sent = new Map<string, Reading>();
  /** When each field goes out next, unless it changes before. */
  private readonly due = new Map<string, Micros>();
  private outbox: (Reading & { field: string })[] = [];

  constructor(
    private readonly vin: string,
    private connected: boolean,
  ) {}

  configure(config: TelemetryConfig | null, now: Micros): void {
    this.config = config;
    this.startOver(now);
    if (config && this.connected) this.outbox.push({ field: 'Connectivity', value: 'online', at: now });
  }

  /** Takes the changes up to `now`, and gives what the car has sent by then, oldest first. */
  pass(changes: readonly RawSignal[], now: Micros): RawSignal[] {
    let instant = Number.NEGATIVE_INFINITY;
    for (const { field, value, ts } of changes) {
      const at = toMicros(String(ts));
      if (at > instant) this.sendDue(at - 1);
      instant = at;
      this.observe(String(field), { value, at });
    }
    this.sendDue(now);
    const outbox = this.outbox.sort((a, b) => a.at - b.at);
    this.outbox = [];
    return outbox.map(({ field, value, at }) => ({ vin: this.vin, field, value, ts: formatTimestamp(at) }));
  }

  private observe(field: string, reading: Reading): void {
    if (field === 'Connectivity') {
      const connected = reading.value === 'online';
      if (!connected) this.sendDue(reading.at);
      if (this.config) this.outbox.push({ field, ...reading });
      if (connected === this.connected) return;
      this.connected = connected;
      this.startOver(reading.at);
    } else {
      this.latest.set(field, reading);
      this.schedule(field, reading.at);
    }
  }

  /** A new connection sends every field once. */
  private startOver(now: Micros): void {
    this.sent.clear();
    this.due.clear();
    for (const field of this.latest.keys()) this.schedule(field, now);
  }

  private schedule(field: string, now: Micros): void {
    const rule = this.config?.fields[field];
    if (!rule || !this.connected) return;
    const sent = this.sent.get(field);
    const hasChanged = sent && differs(sent.value, this.latest.get(field)?.value, rule);
    const wait = hasChanged ? rule.interval_seconds : rule.resend_interval_seconds;
    if (!sent) this.due.set(field, now);
    else if (wait === undefined) this.due.delete(field);
    else this.due.set(field, Math.max(now, sent.at + wait * SECOND));
  }

  private sendDue(until: Micros): void {
    // A repeat that is set again after its deletion comes round again in this loop.
    for (const [field, at] of this.due) {
      if (at > until) continue;
      const reading = { value: this.latest.get(field)?.value, at };
      this.due.delete(field);
      this.sent.set(field, reading);
      this.outbox.push({ field, ...reading });
      this.schedule(field, at);
    }
  }
}

function differs(before: unknown, after: unknown, { minimum_delta: delta }: FieldConfig): boolean {
  if (before === after) return false;
  if (typeof before === 'number' && typeof after === 'number')
    return Math.abs(after - before) >= (delta ?? 0);
  const from = delta ? Position.safeParse(before).data : undefined;
  const to = from && Position.safeParse(after).data;
  if (!delta || !from || !to) return JSON.stringify(before) !== JSON.stringify(after);
  return distanceBetween(from, to) >= delta;
}
