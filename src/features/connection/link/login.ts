import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { Context } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { loginRefused } from '../../../tesla/index.js';
import type { LinkStatus } from './schema.js';

const LOGIN_LIFETIME: Micros = 15 * MINUTE;

/** Tesla's login page. Its `state` is what later tells the callback whose login it is. */
export async function beginLogin({ db, clock, tesla }: Services, userId: number): Promise<string> {
  const state = newToken('');
  const url = tesla.oauth.authorizeUrl(state);
  await db.query('delete from vendor_logins where expires_at <= $1', [formatTimestamp(clock.now())]);
  await db.query('insert into vendor_logins (state_hash, owner_id, expires_at) values ($1, $2, $3)', [
    hashToken(state),
    userId,
    formatTimestamp(clock.now() + LOGIN_LIFETIME),
  ]);
  return url;
}

export async function finishLogin(
  { services, request }: Context,
  code: string,
  state: string,
): Promise<LinkStatus> {
  const { db, clock, tesla, gate } = services;
  const [login] = await db.query<{ owner_id: number }>(
    'delete from vendor_logins where state_hash = $1 and expires_at > $2 returning owner_id',
    [hashToken(state), formatTimestamp(clock.now())],
  );
  if (!login) throw loginRefused('The state is unknown, used or expired. Start again at /api/v1/auth/login.');
  // The callback needs no identity. Where it has one, a login link passed on by another user is refused.
  const visitor = await gate.identify(request).catch(() => null);
  if (visitor && visitor.userId !== login.owner_id)
    throw loginRefused('Another user started this login. Start your own at /api/v1/auth/login.');
  await tesla.links.save(login.owner_id, await tesla.oauth.redeem(code));
  return tesla.status(login.owner_id);
}
