import { createHash } from 'node:crypto';
import { messageOf } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, SECOND } from '../../../domain/time.js';
import { isConnectionFailure, type RowOf } from '../../../platform/database/index.js';
import type { CallContext, Context } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import type { SignedIn } from '../sign-in/schema.js';
import { assertSignInOn, type Sessions } from '../sign-in/sessions.js';
import { addWayIn } from '../sign-in/ways-in.js';
import { Challenges } from './challenges.js';
import { PasskeyEntity } from './entities.js';
import {
  passkeyExists,
  passkeyInvalid,
  passkeyRefused,
  passkeysUnavailable,
  tooManyPasskeys,
} from './errors.js';
import { Assertion, Attestation } from './schema.js';
import { type Site, siteOf } from './site.js';

const LIFETIME = 5 * MINUTE;
const TIMEOUT_MS = (LIFETIME / SECOND) * 1000;
const MOST_PASSKEYS = 50;

export type CeremonyNeeds = Needs<'db' | 'clock' | 'log' | 'installId'> & { sessions: Sessions };

const bytesOf = (encoded: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(Buffer.from(encoded, 'base64url'));

function requireSite({ request, config }: Context): Site {
  assertSignInOn({ config });
  const site = siteOf(request);
  if (!site) throw passkeysUnavailable();
  return site;
}

/** None is asked for, and checking one would call the addresses that its certificates name. */
async function refuseCertificates(attestationObject: string): Promise<void> {
  const { decodeAttestationObject } = await import('@simplewebauthn/server/helpers');
  const attestation = decodeAttestationObject(bytesOf(attestationObject));
  if (!['none', 'packed'].includes(attestation.get('fmt')) || attestation.get('attStmt').get('x5c'))
    throw new Error('The attestation has certificates');
}

/** WebAuthn's two exchanges: making a passkey, and showing one. Each is a challenge and then its answer. */
export class Ceremonies {
  private readonly adding: Challenges<{ userId: number; host: string }>;
  private readonly signingIn: Challenges<{ host: string }>;

  constructor(private readonly needs: CeremonyNeeds) {
    this.adding = new Challenges(needs, 'add-passkey', LIFETIME);
    this.signingIn = new Challenges(needs, 'passkey', LIFETIME);
  }

  async beginAdding(ctx: CallContext): Promise<object> {
    const { db, installId } = this.needs;
    const { userId, subject } = ctx.caller;
    const { host } = requireSite(ctx);
    const held = await db.em().find(PasskeyEntity, { owner_id: userId });
    if (held.length >= MOST_PASSKEYS) throw tooManyPasskeys();
    const { generateRegistrationOptions } = await import('@simplewebauthn/server');
    return generateRegistrationOptions({
      rpName: 'Voltrail',
      rpID: host,
      // A device keeps one passkey for each host and handle, and two installs may share a host.
      userID: new Uint8Array(createHash('sha256').update(`${installId} ${userId}`).digest()),
      userName: subject ?? '',
      userDisplayName: subject ?? '',
      challenge: bytesOf(await this.adding.issue({ userId, host })),
      timeout: TIMEOUT_MS,
      excludeCredentials: held.filter((one) => one.host === host).map((one) => ({ id: one.credential_id })),
      authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
    });
  }

  async add(ctx: CallContext, name: string, answer: unknown): Promise<RowOf<typeof PasskeyEntity>> {
    const { db, clock } = this.needs;
    const { userId } = ctx.caller;
    const { host, origins } = requireSite(ctx);
    const { verifyRegistrationResponse } = await import('@simplewebauthn/server');
    const response = Attestation.safeParse(answer).data;
    if (!response) throw passkeyInvalid();
    const result = await this.checked(async () => {
      await refuseCertificates(response.response.attestationObject);
      return verifyRegistrationResponse({
        response,
        expectedChallenge: async (token) => {
          const begun = await this.adding.spend(token);
          return begun?.userId === userId && begun.host === host;
        },
        expectedOrigin: origins,
        expectedRPID: host,
        requireUserVerification: true,
      });
    });
    if (!result?.verified) throw passkeyInvalid();
    const { id, publicKey, counter } = result.registrationInfo.credential;
    if (id !== response.id) throw passkeyInvalid();
    const row = {
      owner_id: userId,
      name,
      host,
      credential_id: id,
      public_key: Buffer.from(publicKey).toString('base64url'),
      counter,
      created_at: formatTimestamp(clock.now()),
    };
    const added = await addWayIn(db, ctx.caller, (tx) => tx.insertIfNew(PasskeyEntity, row));
    if (!added) throw passkeyExists();
    return added;
  }

  /** It names no passkey, so it tells a stranger nothing about who has an account. */
  async beginSignIn(ctx: Context): Promise<object> {
    const { host } = requireSite(ctx);
    const { generateAuthenticationOptions } = await import('@simplewebauthn/server');
    return generateAuthenticationOptions({
      rpID: host,
      challenge: bytesOf(await this.signingIn.issue({ host })),
      timeout: TIMEOUT_MS,
      userVerification: 'required',
    });
  }

  async signIn(ctx: CallContext, answer: unknown): Promise<SignedIn> {
    const { db, clock, sessions } = this.needs;
    sessions.assertCanStart(ctx);
    const { host, origins } = requireSite(ctx);
    const response = Assertion.safeParse(answer).data;
    const known = response && (await db.em().findOne(PasskeyEntity, { credential_id: response.id, host }));
    if (!response || !known) throw passkeyRefused();
    const { verifyAuthenticationResponse } = await import('@simplewebauthn/server');
    const result = await this.checked(() =>
      verifyAuthenticationResponse({
        response,
        credential: { id: known.credential_id, publicKey: bytesOf(known.public_key), counter: known.counter },
        expectedChallenge: async (token) => (await this.signingIn.spend(token))?.host === host,
        expectedOrigin: origins,
        expectedRPID: host,
        requireUserVerification: true,
      }),
    );
    if (!result?.verified) throw passkeyRefused();
    const counter = result.authenticationInfo.newCounter;
    const use = { counter, last_used_at: formatTimestamp(clock.now()) };
    // With the session, since a reset may have removed the passkey meanwhile.
    return sessions.start(ctx, known.owner_id, 'passkey', async (tx) => {
      const [used] = await tx.update(PasskeyEntity, { id: known.id, counter: { $lte: counter } }, use);
      if (!used) throw passkeyRefused();
    });
  }

  /** The library throws a plain error for each fault of an answer. */
  private async checked<Result>(verify: () => Promise<Result>): Promise<Result | null> {
    try {
      return await verify();
    } catch (error) {
      if (isConnectionFailure(error)) throw error;
      // What it quotes is the caller's own text, a challenge among it.
      this.needs.log.debug({ reason: messageOf(error).split('"')[0] }, "Refused a passkey's answer");
      return null;
    }
  }
}
