import type { SEVERITIES } from './schema.js';

export interface Outgoing {
  /** The same on every attempt, so that a receiver can drop repeats. */
  deliveryId: string;
  title: string;
  text: string;
  severity: (typeof SEVERITIES)[number];
  event: 'alert' | 'digest' | 'automation' | 'reminder' | 'charge_plan' | 'test';
  data: object;
}

/** Its message holds no secret, so it may be logged and shown. */
export class DeliveryFailure extends Error {
  override name = 'DeliveryFailure';

  constructor(
    message: string,
    readonly permanent: boolean,
    readonly retryAfterS?: number,
  ) {
    super(message);
  }
}

/** Nobody will ever listen there again, so the channel is switched off. */
export class ChannelGone extends DeliveryFailure {
  constructor(message: string) {
    super(message, true);
  }
}

/** Cuts to a number of UTF-16 units without splitting a surrogate pair. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
