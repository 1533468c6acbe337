import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { RequestInfo } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { loginRefused } from '../../../tesla/index.js';
import { LoginEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { TeslaLink } from './tesla-link.js';

export type LoginNeeds = Needs<'db' | 'clock' | 'gate'> & { tesla: TeslaLink };

const LOGIN_LIFETIME: Micros = 15 * MINUTE;

/** Tesla's login page. Its `state` is what later tells the callback whose login it is. */
export async function beginLogin({ db, clock, tesla }: LoginNeeds, owner_id: number): Promise<string> {
  const state = newToken('');
  const url = tesla.oauth.authorizeUrl(state);
  await db.em().nativeDelete(LoginEntity, { expires_at: { $lte: formatTimestamp(clock.now()) } });
  const expires_at = formatTimestamp(clock.now() + LOGIN_LIFETIME);
  await db.insert(LoginEntity, { state_hash: hashToken(state), owner_id, expires_at });
  return url;
}

/** Links the account, and says what to do next. */
export async function finishLogin(
  { db, clock, tesla, gate }: LoginNeeds,
  request: RequestInfo,
  { code, state, error }: Partial<Record<'code' | 'state' | 'error', string>>,
): Promise<string> {
  if (error) throw loginRefused(undefined, { details: { vendor_error: error } });
  if (!code || !state)
    throw badRequest(`${code ? 'state' : 'code'} is required. Start at /api/v1/auth/login.`);
  const waiting = { state_hash: hashToken(state), expires_at: { $gt: formatTimestamp(clock.now()) } };
  const login = await db.em().findOne(LoginEntity, waiting);
  // Of two callbacks with one state, only one deletes it.
  if (!login || (await db.em().nativeDelete(LoginEntity, waiting)) === 0)
    throw loginRefused('The state is unknown, used or expired. Start again at /api/v1/auth/login.');
  // The callback needs no identity. Where it has one, a login link passed on by another user is refused.
  const visitor = await gate.identify(request).catch(() => null);
  if (visitor && visitor.userId !== login.owner_id)
    throw loginRefused('Another user started this login. Start your own at /api/v1/auth/login.');
  await tesla.links.save(login.owner_id, await tesla.oauth.redeem(code));
  return (await tesla.status(login.owner_id)).message;
}
