import { LockMode } from '@mikro-orm/postgresql';
import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { badField, type CallContext, type RequestInfo } from '../../../platform/procedure/index.js';
import { API_ROOT } from '../../../platform/procedure/routes.js';
import type { Needs } from '../needs.js';
import { Challenges } from '../passkeys/challenges.js';
import { readCookie } from '../sign-in/cookies.js';
import { nameTaken } from '../sign-in/errors.js';
import type { Links } from '../sign-in/links.js';
import { namesakes } from '../sign-in/names.js';
import type { SignedIn } from '../sign-in/schema.js';
import { nameCaller, type Sessions } from '../sign-in/sessions.js';
import { addWayIn } from '../sign-in/ways-in.js';
import { OidcIdentityEntity } from './entities.js';
import { alreadyLinked, notLinked, staleAttempt } from './errors.js';
import { type Identity, Provider, proofsOf } from './provider.js';
import type { OidcAnswer, OidcSignIn } from './schema.js';

export const CALLBACK = '/auth/oidc/callback';

const COOKIE = 'voltrail_oidc';
const LIFETIME = 15 * MINUTE;

export type FlowNeeds = Needs & { sessions: Sessions; links: Links };

type Purpose =
  | { act: 'sign-in' }
  | { act: 'join'; subject: string | undefined }
  | { act: 'link'; sessionId: number | undefined; user: { id: number; subject: string | null } };

/** At the request's own host, since only that gets the cookie back. A proxy may not say that it ended TLS. */
export function redirectUriOf({ sessions }: FlowNeeds, request: RequestInfo): string {
  const { host, origin } = request.headers;
  const secure = sessions.proxies.cameByHttps(request) || origin === `https://${host}`;
  return `${secure ? 'https' : 'http'}://${host}${API_ROOT}${CALLBACK}`;
}

/** A browser's visit to the provider, and what comes of it. */
export class Flow {
  private readonly provider: Provider;
  private readonly visits: Challenges<Purpose & { issuer: string; redirectUri: string }>;

  constructor(private readonly needs: FlowNeeds) {
    this.provider = new Provider(needs);
    this.visits = new Challenges(needs, 'oidc', LIFETIME);
  }

  async beginSignIn(ctx: CallContext, { token, subject }: OidcSignIn): Promise<string> {
    const { db, links } = this.needs;
    if (token === undefined) return this.begin(ctx, { act: 'sign-in' });
    // Checked again on the way back. Here it spares a visit in vain.
    const { kind, user_id } = await links.get(db, token);
    if (kind !== 'invitation')
      throw badField('token', 'Only an invitation can be accepted through the provider');
    if (user_id === null) {
      if (!subject) throw badField('subject', 'Choose a name');
      if ((await namesakes(this.needs, db, subject)).length > 0) throw nameTaken();
    }
    return this.begin(ctx, { act: 'join', subject }, token);
  }

  beginLink(ctx: CallContext): Promise<string> {
    const { sessionId, userId: id, subject } = ctx.caller;
    return this.begin(ctx, { act: 'link', sessionId, user: { id, subject } });
  }

  async finish(ctx: CallContext, answer: OidcAnswer): Promise<void> {
    const { db, links, sessions } = this.needs;
    sessions.assertCanStart(ctx);
    const [secret, invitation = ''] = readCookie(ctx.request, COOKIE)?.split('.') ?? [];
    // First, so that another site's link to this route cannot spoil a visit that is under way.
    if (!secret || answer.state !== proofsOf(secret).state) throw staleAttempt();
    sessions.cookies.clear(ctx, COOKIE);
    const visit = await this.visits.spend(secret);
    if (visit?.issuer !== this.provider.settings.issuer) throw staleAttempt();
    if (visit.act === 'link') {
      const session = await sessions.authenticate(ctx.request).catch(() => null);
      if (!session || session.id !== visit.sessionId) throw staleAttempt();
      nameCaller(ctx, visit.user);
    }

    const returned = new URL(visit.redirectUri);
    for (const [name, value] of Object.entries(answer)) if (value) returned.searchParams.set(name, value);
    const identity = await this.provider.identify(secret, returned);
    if (visit.act === 'link')
      return addWayIn(db, { sessionId: visit.sessionId ?? 0 }, (tx) =>
        this.link(tx, visit.user.id, identity),
      );
    if (visit.act === 'join')
      await db.transaction(async (tx) =>
        this.link(tx, await links.redeem(tx, invitation, visit.subject), identity),
      );
    await this.signIn(ctx, identity);
  }

  /** An invitation's token travels in the cookie, since the database holds only hashes of those. */
  private async begin(ctx: CallContext, purpose: Purpose, invitation = ''): Promise<string> {
    const { sessions } = this.needs;
    sessions.assertCanStart(ctx);
    const redirectUri = redirectUriOf(this.needs, ctx.request);
    const secret = await this.visits.issue({
      ...purpose,
      issuer: this.provider.settings.issuer,
      redirectUri,
    });
    const url = await this.provider.authorizationUrl(secret, redirectUri, purpose.act !== 'sign-in');
    sessions.cookies.set(ctx, COOKIE, `${secret}.${invitation}`, LIFETIME);
    return url;
  }

  private async link(tx: Sql, owner_id: number, identity: Identity): Promise<void> {
    const created_at = formatTimestamp(this.needs.clock.now());
    if (!(await tx.insertIfNew(OidcIdentityEntity, { ...identity, owner_id, created_at })))
      throw alreadyLinked();
  }

  private async signIn(ctx: CallContext, { issuer, sub }: Identity): Promise<SignedIn> {
    const { db, sessions } = this.needs;
    const linked = await db.em().findOne(OidcIdentityEntity, { issuer, sub });
    if (!linked) throw notLinked();
    // A reset may have come meanwhile. The lock makes a later one wait.
    return sessions.start(ctx, linked.owner_id, 'oidc', async (tx) => {
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      if (!(await tx.em().findOne(OidcIdentityEntity, linked.id, { lockMode }))) throw notLinked();
    });
  }
}
