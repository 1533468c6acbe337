import { DAY, formatTimestamp, HOUR, MINUTE, type Micros, toMicros } from '../../../domain/time.js';
import type { RowOf } from '../../../platform/database/index.js';
import type { VehicleStreamEntity } from '../entities.js';
import { configFor, digestOf, type Verdict } from './comparison.js';
import type { Plan, TelemetryServer } from './schema.js';

// When a car's configuration is looked at, and when it is sent again.

export type Stream = RowOf<typeof VehicleStreamEntity>;
export type Resending = Pick<Stream, 'digest' | 'resends' | 'resend_at'>;

/** What made Tesla drop a configuration is seldom over at once. */
const PAUSE_AFTER_DROP: Micros = 15 * MINUTE;

/** At once the first time. Then after an hour, doubling up to a day. */
export function resendTime(resends: number, now: Micros): string {
  return formatTimestamp(now + (resends === 0 ? 0 : Math.min(HOUR * 2 ** (resends - 1), DAY)));
}

export function planResend({ digest, resends, resend_at }: Stream, verdict: Verdict, now: Micros): Resending {
  if (!verdict.resend) return { digest, resends: verdict.state === 'active' ? 0 : resends, resend_at: null };
  // The back-off was earned by another configuration.
  if (verdict.resend === 'changed') return { digest, resends: 0, resend_at: resendTime(0, now) };
  const pause = verdict.resend === 'dropped' && resends === 0 ? PAUSE_AFTER_DROP : 0;
  return { digest, resends, resend_at: resend_at ?? resendTime(resends, now + pause) };
}

export function wantedDigest(server: TelemetryServer | null, plan: Plan | null): string | null {
  return server && digestOf(configFor(server, plan));
}

/** Hourly, and at once when it is time to send or the settings have changed. A failure waits out its back-off. */
export function isDue(row: Stream, server: TelemetryServer | null, now: Micros): boolean {
  const failed = row.state === 'failed';
  if (server && (failed || row.digest !== null) && row.digest !== wantedDigest(server, row.plan)) return true;
  if (isResendTime(row, now)) return true;
  return !(failed && row.resend_at !== null) && toMicros(row.checked_at) <= now - HOUR;
}

export function isResendTime({ resend_at }: Stream, now: Micros): boolean {
  return resend_at !== null && toMicros(resend_at) <= now;
}
