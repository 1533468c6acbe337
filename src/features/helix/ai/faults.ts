import { AppError, codeOf, defineError } from '../../../domain/errors.js';

// No message quotes the provider and no error keeps it as a cause: its words may hold the key or the prompt.
export const providerUnavailable = defineError(
  'AI_PROVIDER_UNAVAILABLE',
  503,
  'The model provider is down or too slow.',
);
export const providerNonsense = defineError(
  'AI_PROVIDER_BAD_REPLY',
  502,
  "The model provider's reply could not be understood.",
);
const providerRefused = defineError('AI_PROVIDER_REFUSED', 502, 'The model provider refused the request.');
const providerBusy = defineError(
  'AI_PROVIDER_RATE_LIMITED',
  429,
  'The model provider is limiting requests. Try again later.',
);

export const cancelled = (): AppError =>
  providerUnavailable('The request to the model provider was cancelled.');
export const tooSlow = (seconds: number): AppError =>
  providerUnavailable(`The model provider did not answer within ${seconds} s (AI_TIMEOUT_S).`);

function faultOfStatus(status: number, retryAfter?: string | null): AppError {
  if (status === 429) {
    const seconds = Math.ceil(Number(retryAfter));
    return providerBusy(undefined, { retryAfterSeconds: seconds > 0 ? Math.min(seconds, 86_400) : 30 });
  }
  if (status === 401 || status === 403)
    return providerRefused(`The model provider refused the key (HTTP ${status}). Check AI_API_KEY.`);
  if (status < 400 || status === 404)
    return providerRefused(
      `The model provider has no such model or path (HTTP ${status}). Check AI_MODEL and AI_BASE_URL.`,
    );
  if (status < 500)
    return providerRefused(
      `The model provider refused the request (HTTP ${status}). The model may lack tool support, or the conversation may be too long for it.`,
    );
  if (status === 503 || status === 504 || status === 529)
    return providerUnavailable(`The model provider is unavailable (HTTP ${status}).`);
  return providerNonsense(`The model provider failed (HTTP ${status}).`);
}

const NEVER_CONNECTED = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);

/** `fetch`, with failures as AppErrors. `onUnbilled` hears of those that certainly cost nothing. */
export function providerFetch(onUnbilled?: () => void): typeof fetch {
  return async (url, init) => {
    // A redirect would take the key elsewhere.
    const response = await fetch(url, { ...init, redirect: 'manual' }).catch((error: Error) => {
      const code = codeOf(error.cause);
      if (code && NEVER_CONNECTED.has(code)) onUnbilled?.();
      throw providerUnavailable(
        `The model provider cannot be reached${code ? ` (${code})` : ''}. Check AI_BASE_URL.`,
      );
    });
    if (response.ok) return response;
    if (response.status < 500 && response.status !== 408) onUnbilled?.();
    await response.body?.cancel();
    throw faultOfStatus(response.status, response.headers.get('retry-after'));
  };
}

export function faultOf(error: unknown): AppError {
  if (error instanceof AppError) return error;
  return providerNonsense("The model provider's reply was broken off or could not be understood.");
}
