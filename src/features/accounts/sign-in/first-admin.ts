import pLimit from 'p-limit';
import { formatTimestamp, HOUR } from '../../../domain/time.js';
import { restored } from '../../../platform/bus/index.js';
import { authMode } from '../../../platform/config/index.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { accessChanged } from '../access/cache.js';
import { endOpenMode, INSTALL_USER_ID, isOpenMode } from '../access/mode.js';
import { USERS_LOCK } from '../access/users.js';
import { SignInLinkEntity, UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { cookieReplyOf } from './cookies.js';
import { anAdminCanSignIn, storePassword } from './credentials.js';
import { invalidLink, signInOn } from './errors.js';
import { hashPassword } from './hashing.js';
import type { Links } from './links.js';
import { userNamed } from './names.js';
import type { NewAccount, SignedIn } from './schema.js';
import type { Sessions } from './sessions.js';

type FirstAdminNeeds = Needs<'db' | 'bus' | 'clock' | 'config' | 'log' | 'storedConfig'> & {
  sessions: Sessions;
  links: Links;
};

/** The two ways to an install's first admin: the console's link, and turning sign-in on from open mode. */
export class FirstAdmin {
  private printed: string | undefined;
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: FirstAdminNeeds) {}

  /** Replaces a link that has expired, or that a restore has taken away. */
  readonly job: RecurringJob = {
    name: 'first-admin-link',
    every: HOUR,
    wakeOn: [restored],
    run: () => this.printLink(),
  };

  /** Call it once the server listens. */
  announce(url: string): Promise<void> {
    this.needs.links.localUrl = url;
    return this.printLink();
  }

  async isAwaited(): Promise<boolean> {
    const { db, config } = this.needs;
    if (authMode(config) !== 'login' || (await anAdminCanSignIn(this.needs, db))) return false;
    // None is out while the only admin is between a reset and their new password.
    return (await db.em().count(SignInLinkEntity, { kind: 'first_admin' })) > 0;
  }

  /** Who had the install's data before sign-in was on, or is meant to. */
  async likelyName(): Promise<string | null> {
    const { db, config } = this.needs;
    return (await db.em().findOne(UserEntity, INSTALL_USER_ID))?.subject ?? config.ADMIN_USERS[0] ?? null;
  }

  async claim(ctx: CallContext, token: string, { subject, password }: NewAccount): Promise<SignedIn> {
    const { db, links, sessions } = this.needs;
    sessions.assertCanStart(ctx);
    // Before the hash, so that a stranger cannot cause that work.
    if ((await links.get(db, token)).kind !== 'first_admin') throw invalidLink();
    const hash = await hashPassword(password);
    const userId = await db.transaction(async (tx) => {
      await links.spend(tx, token);
      return this.appoint(tx, subject, hash);
    });
    return sessions.start(ctx, userId, 'password');
  }

  async enableSignIn(ctx: CallContext, { subject, password }: NewAccount): Promise<SignedIn> {
    const { config, sessions, storedConfig } = this.needs;
    if (!isOpenMode(config)) throw signInOn();
    cookieReplyOf(ctx);
    const hash = await hashPassword(password);
    let userId = INSTALL_USER_ID;
    await storedConfig.save({ AUTH_MODE: 'login' }, async (tx) => {
      await holdLock(tx, USERS_LOCK);
      // In the database, so that of two who try at once, on any replicas, the second is refused.
      if (!(await endOpenMode(tx))) throw signInOn();
      userId = await this.appoint(tx, subject, hash);
    });
    return sessions.start(ctx, userId, 'password');
  }

  /** A name that is known keeps its account. A new one takes over the install's user, unless somebody has. */
  private async appoint(tx: Sql, subject: string, hash: string): Promise<number> {
    const { bus, clock, sessions } = this.needs;
    const known = await userNamed(this.needs, tx, subject);
    const values = { subject, role: 'admin' as const, created_at: formatTimestamp(clock.now()) };
    const [taken] = known
      ? await tx.update(UserEntity, { id: known.id }, { role: 'admin' })
      : await tx.update(UserEntity, { id: INSTALL_USER_ID, subject: null }, values);
    const { id } = taken ?? (await tx.insert(UserEntity, values));
    await storePassword(this.needs, tx, id, hash);
    await sessions.end(tx, { owner_id: id });
    await tx.em().nativeDelete(SignInLinkEntity, { $or: [{ kind: 'first_admin' }, { user_id: id }] });
    tx.afterCommit(() => bus.publish(accessChanged));
    return id;
  }

  /** Each replica prints its own, since only hashes are shared. The first that is used ends them all. */
  private printLink(): Promise<void> {
    return this.inTurn(async () => {
      const { db, config, links, log } = this.needs;
      if (authMode(config) !== 'login' || (await anAdminCanSignIn(this.needs, db))) return;
      if (this.printed && (await links.find(db, this.printed))) return;
      this.printed = (await links.issue(db, { kind: 'first_admin' })).token;
      // Between spaces, so that a terminal does not take the end of a JSON line for part of it.
      const message = `No admin can sign in yet. Open ${links.urlOf(this.printed)} to become the first. It works once.`;
      // Whatever LOG_LEVEL is: without this line nobody gets in.
      log.child({}, { level: 'warn' }).warn(message);
    });
  }
}
