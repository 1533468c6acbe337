const PROXY_PREFIX = /^(car|vcsec) could not execute command: /;

const ALREADY_DONE = new Set([
  'already_set',
  'is_charging',
  'not_charging',
  'requested',
  'complete',
  'already_started',
  'already_standard',
  'already_max_range',
  'already open',
  'already closed',
]);

export type Verdict = { kind: 'done' | 'already_done' | 'unclear' } | { kind: 'refused'; reason: string };

/** Reads a `response`. The car refuses with HTTP 200, and calls it a refusal when nothing was left to do. */
export function verdictOf(response: unknown): Verdict {
  const { result, reason } = (response ?? {}) as { result?: unknown; reason?: unknown };
  if (result === true) return { kind: 'done' };
  if (result !== false) return { kind: 'unclear' };
  const plain = typeof reason === 'string' ? reason.replace(PROXY_PREFIX, '') : '';
  // The latter is what valet mode says.
  const wasDone = ALREADY_DONE.has(plain) || plain.endsWith('already off');
  return wasDone ? { kind: 'already_done' } : { kind: 'refused', reason: plain };
}
