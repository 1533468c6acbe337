import type { AppError } from '../domain/errors.js';
import { baseNamedIn } from './endpoints.js';
import {
  teslaBillingLimit,
  teslaFailed,
  teslaMissingScopes,
  teslaNotRegistered,
  teslaRateLimited,
  teslaWrongRegion,
  vehicleAsleep,
} from './errors.js';
import type { TeslaReply } from './http.js';

const DEFAULT_WAIT_S = 300;
const LONGEST_WAIT_S = 86_400;
const WAIT_HEADER = /^(retry-after|ratelimit-(.+-)?reset)$/;

export function memberOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

/** Tesla's own words. An HTML page has none. */
export function errorTextOf({ body }: TeslaReply): string {
  return [
    memberOf(body, 'error'),
    memberOf(body, 'error_description'),
    memberOf(memberOf(body, 'response'), 'reason'),
  ]
    .filter((part) => typeof part === 'string' && part !== '')
    .join(': ')
    .slice(0, 500);
}

/** How long a 429 asks to wait. */
export function waitSecondsOf({ headers }: TeslaReply): number {
  const stated = Number(headers['retry-after']);
  const waits = Object.entries(headers)
    .filter(([name]) => WAIT_HEADER.test(name))
    .map(([, value]) => Number(value))
    .filter((seconds) => seconds >= 0);
  if (waits.length === 0) return DEFAULT_WAIT_S;
  return Math.min(Math.ceil(stated >= 0 ? stated : Math.max(...waits)), LONGEST_WAIT_S);
}

export function rateLimitedFor(seconds: number): AppError {
  return teslaRateLimited(`Tesla limits these calls. Try again in ${seconds} s.`, {
    retryAfterSeconds: seconds,
  });
}

/** What a failed reply means, and what to do about it. */
export function explain(reply: TeslaReply): AppError {
  const { status } = reply;
  const said = errorTextOf(reply);
  const options = { details: { vendor_status: status, vendor_error: said || null } };
  if (status === 408 || (status === 500 && /asleep|vehicle unavailable/.test(reply.text)))
    return vehicleAsleep(undefined, options);
  if (status === 421)
    return teslaWrongRegion(
      `The account is in another region. Set VENDOR_API_BASE_URL to ${baseNamedIn(said) ?? "that region's address"}.`,
      options,
    );
  if (status === 412)
    return teslaNotRegistered(
      "The application is not registered in the account's region. Register it on the Set-up page, or with POST /devtools/register-partner.",
      options,
    );
  if (/missing scopes|invalid_scope/i.test(said))
    return teslaMissingScopes(
      `Tesla answered "${said}". GET /auth/status names the missing scopes; link again and grant them.`,
      options,
    );
  if (status === 402 || said.includes('EXCEEDED_LIMIT'))
    return teslaBillingLimit(
      'Tesla has disabled the application over its billing. Check the payment method and the limit at developer.tesla.com, then configure streaming again.',
      options,
    );
  const hint =
    status === 404
      ? " Check that the car is in this account, and VENDOR_API_BASE_URL is the account's region."
      : '';
  return teslaFailed(
    `Tesla answered ${status}${said ? `: ${said}` : ' with nothing readable'}.${hint}`,
    options,
  );
}

/** The `response` member of a successful reply. Otherwise throws the explained error. */
export function responseOf(reply: TeslaReply): unknown {
  const response = memberOf(reply.body, 'response');
  if (reply.status >= 300 || response === undefined || response === null) throw explain(reply);
  return response;
}
