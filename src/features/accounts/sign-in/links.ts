import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import { publicOrigin } from '../../../platform/config/index.js';
import { holdLock, type RowOf, type Sql } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { findUser } from '../access/access.sql.js';
import { accessChanged } from '../access/cache.js';
import { USERS_LOCK } from '../access/users.js';
import { SignInLinkEntity, UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { anAdminCanSignIn, anyCanSignIn } from './credentials.js';
import { invalidLink, nameTaken } from './errors.js';
import { fold, namesakes } from './names.js';

export type Link = RowOf<typeof SignInLinkEntity>;

export interface IssuedLink {
  link: Link;
  token: string;
}

const LIFE: Record<Link['kind'], Micros> = { invitation: 7 * DAY, reset: DAY, first_admin: DAY };

/** The one-time links by which people get an account, or get it back. */
export class Links {
  /** Where this process serves, once it does. */
  localUrl: string | undefined;

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config'>) {}

  async issue(
    sql: Sql,
    values: Pick<Link, 'kind'> & Partial<Pick<Link, 'user_id' | 'role' | 'maker_id'>>,
  ): Promise<IssuedLink> {
    const token = newToken('vtl_');
    const now = this.needs.clock.now();
    const link = await sql.insert(SignInLinkEntity, {
      ...values,
      token_hash: hashToken(token),
      created_at: formatTimestamp(now),
      expires_at: formatTimestamp(now + LIFE[values.kind]),
    });
    return { link, token };
  }

  /** At the install's domain. Without one, at the address by which the link's maker came. */
  urlOf(token: string, reachedAt = this.localUrl): string {
    const { config } = this.needs;
    return `${publicOrigin(config) ?? reachedAt ?? `http://localhost:${config.PORT}`}/welcome?token=${token}`;
  }

  /** Null unless the link would work now. */
  async find(sql: Sql, token: string): Promise<Link | null> {
    const expires_at = { $gt: formatTimestamp(this.needs.clock.now()) };
    const link = await sql.em().findOne(SignInLinkEntity, { token_hash: hashToken(token), expires_at });
    return link && (await this.stands(sql, link)) ? link : null;
  }

  async get(sql: Sql, token: string): Promise<Link> {
    const link = await this.find(sql, token);
    if (!link) throw invalidLink();
    return link;
  }

  /** Of several who try one link at once, one gets it. */
  async spend(tx: Sql, token: string): Promise<Link> {
    await holdLock(tx, USERS_LOCK);
    const link = await this.get(tx, token);
    if ((await tx.em().nativeDelete(SignInLinkEntity, { id: link.id })) === 0) throw invalidLink();
    tx.afterCommit(() => this.needs.bus.publish(accessChanged));
    return link;
  }

  /**
   * Spends an invitation or a reset, and gives the id of its user, whom the caller must give a way to sign in.
   * `subject` names the new user of an invitation that names nobody.
   */
  async redeem(tx: Sql, token: string, subject?: string): Promise<number> {
    const { kind, user_id, role } = await this.spend(tx, token);
    if (kind === 'first_admin')
      throw invalidLink("This is the first admin's link, which takes a name and a password.");
    if (user_id === null) return this.addUser(tx, subject, role);
    if (role) await tx.update(UserEntity, { id: user_id }, { role });
    await tx.em().nativeDelete(SignInLinkEntity, { user_id });
    return user_id;
  }

  private async stands(sql: Sql, { kind, user_id, maker_id }: Link): Promise<boolean> {
    if (kind === 'first_admin') return !(await anAdminCanSignIn(this.needs, sql));
    if (user_id !== null && (await anyCanSignIn(sql, [user_id]))) return false;
    if (maker_id === null) return true;
    return (await findUser(sql, this.needs.config.ADMIN_USERS, 'id', maker_id))?.role === 'admin';
  }

  /** A name that exists has cars shared with it, and one in ADMIN_USERS has a role, so a newcomer gets neither. */
  private async addUser(tx: Sql, subject: string | undefined, role: Link['role']): Promise<number> {
    const { config, clock } = this.needs;
    if (!subject) throw badField('subject', 'Choose a name');
    const reserved = config.ADMIN_USERS.some((admin) => fold(admin) === fold(subject));
    if (reserved || (await namesakes(this.needs, tx, subject)).length > 0) throw nameTaken();
    return (await tx.insert(UserEntity, { subject, role, created_at: formatTimestamp(clock.now()) })).id;
  }
}
