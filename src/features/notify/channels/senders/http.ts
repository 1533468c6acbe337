import { readRetryAfter } from '../../../../domain/backoff.js';
import { type Micros, SECOND } from '../../../../domain/time.js';
import type { OutboundReply } from '../../../../platform/outbound.js';

const LONGEST_WAIT_S = 3600;

export function boundedWait(seconds: number): number | undefined {
  return seconds > 0 ? Math.min(Math.ceil(seconds), LONGEST_WAIT_S) : undefined;
}

export function retryAfterOf({ headers }: OutboundReply, now: Micros): number | undefined {
  const asked = readRetryAfter(headers['retry-after'], now);
  return asked === null ? undefined : boundedWait((asked - now) / SECOND);
}

export const isTransient = (status: number): boolean => status >= 500 || [408, 425, 429].includes(status);

export function refusal(service: string, status: number, reason?: string): string {
  return `${service} answered ${status}${reason ? `: ${reason}` : '.'}`;
}
