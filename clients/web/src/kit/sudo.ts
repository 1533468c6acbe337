import { type SudoToken, VoltrailError } from '@voltrail/client';
import { api } from './api';
import { createStore } from './store';

const NEEDS_CODE = ['SUDO_REQUIRED', 'SUDO_TOKEN_INVALID'];

/** Requests held until the prompt is answered. */
export const waiting = createStore<((confirmed: boolean) => void)[]>([]);
// Kept in memory only, so a reload asks again.
let token: SudoToken | undefined;

function headers(): Record<string, string> {
  return token ? { 'x-sudo-token': token.sudo_token } : {};
}

export function answer(confirmed: boolean): void {
  for (const resume of waiting.get()) resume(confirmed);
  waiting.set([]);
}

/** Runs a request; if the server wants a fresh TOTP code, asks for one and runs it again. */
export async function withSudo<T>(request: (headers: Record<string, string>) => Promise<T>): Promise<T> {
  try {
    return await request(headers());
  } catch (error) {
    if (!(error instanceof VoltrailError && NEEDS_CODE.includes(error.code))) throw error;
    token = undefined;
    const confirmed = await new Promise<boolean>((resume) => waiting.set([...waiting.get(), resume]));
    if (!confirmed) throw new Error('Nothing was changed: this action needs a two-factor code');
    return request(headers());
  }
}

export async function submitCode(code: string): Promise<void> {
  token = await api.totp.sudo({ code });
  answer(true);
}
