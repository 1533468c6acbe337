import { isUtf8 } from 'node:buffer';
import { MINUTE, type Micros, toMicros } from '../../../domain/time.js';
import { authMode } from '../../../platform/config/index.js';
import type { Caller, RequestInfo } from '../../../platform/procedure/index.js';
import { ApiKeys } from '../api-keys/keys.js';
import type { Needs } from '../needs.js';
import type { Sessions } from '../sign-in/sessions.js';
import type { UserRow } from './access.sql.js';
import type { Directory } from './directory.js';
import { invalidIdentity, missingIdentity } from './errors.js';
import { INSTALL } from './mode.js';
import type { TrustedProxies } from './proxies.js';
import { MAX_SUBJECT_LENGTH } from './users.js';

/** A login proxy may pass on a bearer token of its own, which is none of our business. */
const OUR_KEY = /^Bearer +(vt_\S*)$/i;
const BEARER = /^Bearer +(\S+)$/i;

/** Node reads a header's bytes as Latin-1. Proxies send names in UTF-8. */
function decode(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** Tells who sent a request. */
export class Identifier {
  private readonly header: string | undefined;
  private readonly keys: ApiKeys;
  private warnedAt: Micros = -Infinity;

  constructor(
    private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config' | 'log'>,
    private readonly directory: Directory,
    private readonly proxies: TrustedProxies,
    private readonly sessions: Sessions,
  ) {
    this.keys = new ApiKeys(needs);
    this.header = needs.config.FORWARD_AUTH_HEADER?.toLowerCase();
  }

  async identify(request: RequestInfo): Promise<Caller> {
    const mode = authMode(this.needs.config);
    if (mode === 'open') return INSTALL;
    if (request.actsAs !== undefined) return this.byConsent(request.actsAs);
    const authorization = request.headers.authorization ?? '';
    const ownKey = OUR_KEY.exec(authorization)?.[1];
    if (ownKey) return this.byKey(ownKey);
    const person = await (mode === 'login' ? this.byCookie(request) : this.byHeader(request));
    if (person) return person;
    const token = BEARER.exec(authorization)?.[1];
    if (token) return this.byKey(token);
    throw missingIdentity();
  }

  private async byCookie(request: RequestInfo): Promise<Caller | null> {
    const session = await this.sessions.authenticate(request);
    const user = session && (await this.directory.users.get(session.owner_id));
    return user ? { ...(await this.byUser(user)), sessionId: session.id } : null;
  }

  private async byHeader(request: RequestInfo): Promise<Caller | null> {
    const subject = this.header && this.subjectOf(request, this.header);
    return subject ? this.byUser(await this.directory.users.signIn(subject)) : null;
  }

  private async byKey(token: string): Promise<Caller> {
    const key = await this.keys.authenticate(token);
    const user = await this.directory.users.get(key.userId);
    if (!user) throw missingIdentity("The key's user was removed.");
    return this.directory.toCaller(user, key);
  }

  private async byConsent(userId: number): Promise<Caller> {
    const caller = await this.directory.callerFor(userId);
    if (!caller) throw missingIdentity('The user was removed.');
    return caller;
  }

  private async byUser(user: UserRow): Promise<Caller> {
    const { role, impersonated_id: targetId, impersonation_ends_at: endsAt } = user;
    const acting = role === 'admin' && targetId && endsAt && toMicros(endsAt) > this.needs.clock.now();
    const target = acting && (await this.directory.users.get(targetId));
    if (!target) return this.directory.toCaller(user);
    return {
      ...(await this.directory.toCaller(target)),
      impersonator: { id: user.id, subject: user.subject },
    };
  }

  private subjectOf(request: RequestInfo, header: string): string | null {
    const { headers, rawHeaders, remoteAddress, encrypted } = request;
    if (headers[header] === undefined) return null;
    if (!this.proxies.sent(request)) {
      if (!encrypted) this.warnUntrusted(remoteAddress);
      return null;
    }
    const copies = rawHeaders.filter((text, index) => index % 2 === 0 && text.toLowerCase() === header);
    if (copies.length > 1) throw invalidIdentity(`The ${header} header is repeated.`);
    const subject = decode(String(headers[header])).trim();
    if (subject.length > MAX_SUBJECT_LENGTH)
      throw invalidIdentity(`The ${header} header is over ${MAX_SUBJECT_LENGTH} characters.`);
    // A proxy that appends to the client's own header joins the two with a comma and a space.
    if (subject.includes(', ')) throw invalidIdentity(`The ${header} header holds several names.`);
    return subject || null;
  }

  private warnUntrusted(address: string): void {
    const { clock, log } = this.needs;
    if (clock.now() - this.warnedAt < MINUTE) return;
    this.warnedAt = clock.now();
    log.warn({ address }, `Ignored the ${this.header} header, because its sender is not in TRUSTED_PROXIES`);
  }
}
