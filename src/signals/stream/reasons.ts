/** Why the cars' port turns a caller away. */
export const REFUSAL_REASONS = [
  'no_certificate',
  'handshake_failed',
  'server_distrusted',
  'untrusted',
  'not_a_car',
  'unknown_vehicle',
] as const;

export type RefusalReason = (typeof REFUSAL_REASONS)[number];
