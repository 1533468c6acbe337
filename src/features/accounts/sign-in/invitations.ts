import { formatTimestamp } from '../../../domain/time.js';
import { holdLock } from '../../../platform/database/index.js';
import type { CallContext, Role } from '../../../platform/procedure/index.js';
import { listUsers } from '../access/access.sql.js';
import { accessChanged } from '../access/cache.js';
import { user } from '../access/resources.js';
import { USERS_LOCK } from '../access/users.js';
import { recordOutsideCall } from '../audit/outside-calls.js';
import { SignInLinkEntity, UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { anyCanSignIn, clearCredentials, storePassword } from './credentials.js';
import { nameTaken } from './errors.js';
import { forgetGuesses, stranger } from './guesses.js';
import { hashPassword } from './hashing.js';
import type { IssuedLink, Link, Links } from './links.js';
import { userNamed } from './names.js';
import type { Acceptance, Invitation, SignedIn } from './schema.js';
import type { Sessions } from './sessions.js';

/** How an admin lets somebody in, for the first time or again. */
export class Invitations {
  constructor(
    private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config'> & { sessions: Sessions; links: Links },
  ) {}

  /** A name becomes a user at once, so that cars can be shared with them before they come. */
  create(maker_id: number, subject: string | undefined, role: Role | undefined): Promise<IssuedLink> {
    const { db, clock, links } = this.needs;
    return db.transaction(async (tx) => {
      if (!subject) return links.issue(tx, { kind: 'invitation', maker_id, role: role ?? 'member' });
      await holdLock(tx, USERS_LOCK);
      const known = await userNamed(this.needs, tx, subject);
      if (known && (await anyCanSignIn(tx, [known.id])))
        throw nameTaken(`${known.subject} has an account already. If they cannot sign in, reset it.`);
      const given = role ?? known?.role ?? 'member';
      const created_at = formatTimestamp(clock.now());
      const { id } = known ?? (await tx.insert(UserEntity, { subject, role: given, created_at }));
      await tx.em().nativeDelete(SignInLinkEntity, { user_id: id });
      return links.issue(tx, { kind: 'invitation', maker_id, user_id: id, role: given });
    });
  }

  /** Takes away every way into the account but its API keys and the link that this gives. The console has no maker. */
  reset(maker_id: number | null, user_id: number): Promise<IssuedLink> {
    const { db, bus, clock, links, sessions } = this.needs;
    return db.transaction(async (tx) => {
      await holdLock(tx, USERS_LOCK);
      await clearCredentials(tx, user_id);
      const [found] = await tx.update(UserEntity, { id: user_id }, { impersonated_id: null });
      if (!found?.subject) return user.missing();
      await sessions.end(tx, { owner_id: user_id });
      await forgetGuesses(tx, stranger(found.subject));
      // Whoever had the account may have made links. And an old link for the first admin must not work again.
      const stale = [{ user_id }, { maker_id: user_id }, { kind: 'first_admin' as const }];
      await tx.em().nativeDelete(SignInLinkEntity, { $or: stale });
      if (maker_id === null)
        await recordOutsideCall(tx, clock.now(), 'invitations.reset', {
          via: 'command line',
          user_id,
          subject: found.subject,
        });
      tx.afterCommit(() => bus.publish(accessChanged));
      return links.issue(tx, { kind: 'reset', maker_id, user_id });
    });
  }

  async accept(ctx: CallContext, { token, subject, password }: Acceptance): Promise<SignedIn> {
    const { db, links, sessions } = this.needs;
    sessions.assertCanStart(ctx);
    // Before the hash, so that a stranger cannot cause that work.
    await links.get(db, token);
    const hash = await hashPassword(password);
    const userId = await db.transaction(async (tx) => {
      const id = await links.redeem(tx, token, subject);
      await storePassword(this.needs, tx, id, hash);
      return id;
    });
    return sessions.start(ctx, userId, 'password');
  }

  async list(): Promise<Invitation[]> {
    const { db, clock } = this.needs;
    const waiting = {
      kind: { $ne: 'first_admin' as const },
      expires_at: { $gt: formatTimestamp(clock.now()) },
    };
    const describe = await this.describer();
    return (await db.em().find(SignInLinkEntity, waiting, { orderBy: { id: 'desc' } })).map(describe);
  }

  async describer(): Promise<(link: Link) => Invitation> {
    const { db, config } = this.needs;
    const users = new Map((await listUsers(db, config.ADMIN_USERS)).map((one) => [one.id, one]));
    return ({ id, kind, user_id, role, maker_id, created_at, expires_at }) => ({
      id,
      kind,
      subject: users.get(user_id ?? 0)?.subject ?? null,
      role: role ?? users.get(user_id ?? 0)?.role ?? null,
      created_by: users.get(maker_id ?? 0)?.subject ?? null,
      created_at,
      expires_at,
    });
  }
}
