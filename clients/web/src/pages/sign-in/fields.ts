import { VoltrailError } from '@voltrail/client';
import type { Field } from '../../kit';

export const NAME = {
  name: 'subject',
  label: 'Name',
  type: 'text',
  required: true,
  autoComplete: 'username',
} as const satisfies Field;

export const NEW_PASSWORD = {
  name: 'password',
  label: 'Password',
  type: 'password',
  required: true,
  autoComplete: 'new-password',
  hint: 'At least 8 characters. A few words make a good one.',
} as const satisfies Field;

export function codeOf(error: unknown): string | undefined {
  return error instanceof VoltrailError ? error.code : undefined;
}

/** Rethrows a refusal to guess further with how long to wait, and any other error as it is. */
export function explainWait(error: unknown): never {
  if (!(error instanceof VoltrailError) || error.status !== 429) throw error;
  const minutes = Math.ceil((error.retryAfterSeconds ?? 0) / 60);
  const wait = minutes > 1 ? `${minutes} minutes` : minutes === 1 ? 'a minute' : 'a while';
  throw new Error(`Too many tries. Wait ${wait}, then try again.`);
}
