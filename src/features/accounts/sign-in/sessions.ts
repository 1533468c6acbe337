import { DAY, formatTimestamp, MINUTE, type Micros, toMicros } from '../../../domain/time.js';
import { authMode } from '../../../platform/config/index.js';
import type { RowOf, Sql, Where } from '../../../platform/database/index.js';
import type { CallContext, Context, RequestInfo } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { AccessCache, accessChanged } from '../access/cache.js';
import { authModeOpen, missingIdentity } from '../access/errors.js';
import { TrustedProxies } from '../access/proxies.js';
import { user } from '../access/resources.js';
import { SessionEntity, UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { Cookies, cookieReplyOf, readCookie } from './cookies.js';
import { signInOff } from './errors.js';
import type { SignedIn } from './schema.js';

export type Session = RowOf<typeof SessionEntity>;

export const SESSION_COOKIE = 'voltrail_session';

// Long, because typing a password on a car's screen is a chore.
const IDLE_LIFE: Micros = 90 * DAY;
const WHOLE_LIFE: Micros = 365 * DAY;
const TOUCH_INTERVAL: Micros = MINUTE;
const LONGEST_USER_AGENT = 400;

const ended = (): Error => missingIdentity('This device is signed out. Sign in again.');

export function assertSignInOn({ config }: Needs<'config'>): void {
  const mode = authMode(config);
  if (mode !== 'login') throw mode === 'open' ? authModeOpen() : signInOff();
}

/** Tells the audit log whose an anonymous call has turned out to be. */
export function nameCaller(
  { caller }: CallContext,
  { id, subject }: { id: number; subject: string | null },
): void {
  Object.assign(caller, { userId: id, subject });
}

/** The signed-in devices. Each holds a token in a cookie, of which only the hash is stored. */
export class Sessions {
  readonly proxies: TrustedProxies;
  readonly cookies: Cookies;
  private readonly byHash: AccessCache<string, Session>;

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config'>) {
    this.proxies = new TrustedProxies(needs.config.TRUSTED_PROXIES);
    this.cookies = new Cookies(this.proxies);
    this.byHash = new AccessCache(needs, async (token_hash) => {
      const session = await needs.db.em().findOne(SessionEntity, { token_hash });
      // A failure is not cached, so made-up cookies cannot fill the memory.
      if (!session) throw ended();
      return session;
    });
  }

  /** Throws unless this call could sign somebody in. */
  assertCanStart(ctx: Context): void {
    assertSignInOn(this.needs);
    cookieReplyOf(ctx);
  }

  /** Signs the caller's browser in as this user. `confirm` runs in the same transaction, and throws to refuse. */
  async start(
    ctx: CallContext,
    userId: number,
    method: Session['method'],
    confirm?: (tx: Sql) => Promise<void>,
  ): Promise<SignedIn> {
    this.assertCanStart(ctx);
    const { db, clock } = this.needs;
    const token = newToken('vtd_');
    const replaced = readCookie(ctx.request, SESSION_COOKIE);
    const now = formatTimestamp(clock.now());
    const owner = await db.transaction(async (tx) => {
      await confirm?.(tx);
      const [seen] = await tx.update(UserEntity, { id: userId }, { last_seen_at: now });
      if (!seen?.subject) return user.missing();
      if (replaced) await this.end(tx, { token_hash: hashToken(replaced) });
      await tx.insert(SessionEntity, {
        owner_id: userId,
        token_hash: hashToken(token),
        method,
        user_agent: ctx.request.headers['user-agent']?.slice(0, LONGEST_USER_AGENT) || null,
        address: this.proxies.clientAddress(ctx.request) || null,
        created_at: now,
        last_seen_at: now,
        expires_at: formatTimestamp(clock.now() + IDLE_LIFE),
      });
      return { id: userId, subject: seen.subject };
    });
    this.cookies.set(ctx, SESSION_COOKIE, token, WHOLE_LIFE);
    nameCaller(ctx, owner);
    return owner;
  }

  /** Null without a cookie. Throws a 401 for one that has ended. */
  async authenticate(request: RequestInfo): Promise<Session | null> {
    const token = readCookie(request, SESSION_COOKIE);
    if (!token) return null;
    const session = await this.byHash.get(hashToken(token));
    const now = this.needs.clock.now();
    if (toMicros(session.expires_at) <= now) throw ended();
    if (now - toMicros(session.last_seen_at) >= TOUCH_INTERVAL) await this.touch(session, request, now);
    return session;
  }

  /** Their open subscriptions end too, on every replica. */
  async end(sql: Sql, which: Where<Session>): Promise<void> {
    if ((await sql.em().nativeDelete(SessionEntity, which)) > 0)
      sql.afterCommit(() => this.needs.bus.publish(accessChanged));
  }

  async signOut(ctx: CallContext): Promise<void> {
    const { db } = this.needs;
    const token = readCookie(ctx.request, SESSION_COOKIE);
    const session = token && (await db.em().findOne(SessionEntity, { token_hash: hashToken(token) }));
    if (session) {
      await this.end(db, { id: session.id });
      const owner = await db.em().findOne(UserEntity, session.owner_id);
      if (owner) nameCaller(ctx, owner);
    }
    if (ctx.response?.headersSent === false) this.cookies.clear(ctx, SESSION_COOKIE);
  }

  private async touch(session: Session, request: RequestInfo, now: Micros): Promise<void> {
    const { db } = this.needs;
    const { id, owner_id, created_at } = session;
    const changes = {
      last_seen_at: formatTimestamp(now),
      expires_at: formatTimestamp(Math.min(now + IDLE_LIFE, toMicros(created_at) + WHOLE_LIFE)),
      address: this.proxies.clientAddress(request) || null,
    };
    Object.assign(session, changes);
    await db.update(SessionEntity, { id }, changes);
    await db.update(UserEntity, { id: owner_id }, { last_seen_at: changes.last_seen_at });
  }
}
