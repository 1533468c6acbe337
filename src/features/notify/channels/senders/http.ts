import { MILLISECOND, type Micros } from '../../../../domain/time.js';
import type { OutboundReply } from '../../../../platform/outbound.js';

const LONGEST_WAIT_S = 3600;

export function boundedWait(seconds: number): number | undefined {
  return seconds > 0 ? Math.min(Math.ceil(seconds), LONGEST_WAIT_S) : undefined;
}

/** Retry-After is a number of seconds or a date. */
export function retryAfterOf({ headers }: OutboundReply, now: Micros): number | undefined {
  const value = headers['retry-after'] ?? '';
  return boundedWait(/^\d+$/.test(value) ? Number(value) : (Date.parse(value) - now / MILLISECOND) / 1000);
}

export const isTransient = (status: number): boolean => status >= 500 || [408, 425, 429].includes(status);

export function refusal(service: string, status: number, reason?: string): string {
  return `${service} answered ${status}${reason ? `: ${reason}` : '.'}`;
}
