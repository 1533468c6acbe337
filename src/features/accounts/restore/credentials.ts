import type { LiveInstall } from '../../../platform/backup/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type {
  ApiKeyEntity,
  GuessEntity,
  PasswordEntity,
  SessionEntity,
  SignInLinkEntity,
  SudoTokenEntity,
  TotpEnrolmentEntity,
} from '../entities.js';
import type { OidcIdentityEntity } from '../oidc/entities.js';
import { ChallengeEntity, type PasskeyEntity } from '../passkeys/entities.js';
import { usersLeftOut } from './two-factor.js';

type Identity = RowOf<typeof OidcIdentityEntity>;

export const CREDENTIAL_TABLES = [
  'passwords',
  'sessions',
  'sign_in_links',
  'sign_in_guesses',
  'api_keys',
  'totp_enrolments',
  'sudo_tokens',
  'passkeys',
  'oidc_identities',
];

const OWNED = { owner_id: 'users' };

/** Whether this restored user signs in only as the install has it, and by nothing that the backup adds. */
type SignsInHere = (userId: number | null) => boolean;

/** Against another install's backup, only those who have a way in here: a bare name costs nobody theirs. */
async function whoSignsInHere(live: LiveInstall): Promise<SignsInHere> {
  if (live.relation !== 'other') return () => live.isSame;
  const users = new Set<number | null | undefined>();
  for (const table of ['passwords', 'passkeys', 'oidc_identities', 'sign_in_links'])
    for (const row of (await live.rows<{ user_id?: number | null; owner_id?: number }>(table)) ?? [])
      users.add(live.idsOf('users').get(row.user_id ?? row.owner_id ?? 0));
  return (userId) => users.has(userId);
}

function keepApiKeys(live: LiveInstall): Promise<number> {
  return live.keep<RowOf<typeof ApiKeyEntity>>({
    table: 'api_keys',
    key: ['key_hash'],
    references: OWNED,
    adapt: (key, twin) => ({
      ...key,
      revoked_at: key.revoked_at ?? twin?.revoked_at ?? null,
      // A key's cars never change, so the backup's list also names those that come back.
      vehicle_ids: twin
        ? twin.vehicle_ids
        : (key.vehicle_ids?.flatMap((id) => live.idsOf('vehicles').get(id) ?? []) ?? null),
    }),
  });
}

async function keepIdentities(live: LiveInstall, signsInHere: SignsInHere): Promise<void> {
  const linked = (await live.rows<Identity>('oidc_identities')) ?? [];
  // An account at a provider has one user, and a user has one account there.
  const clashes = ({ owner_id, issuer, sub }: Identity, one: Identity): boolean =>
    one.issuer === issuer && (one.sub === sub || live.idsOf('users').get(one.owner_id) === owner_id);
  await live.keep<Identity>({
    table: 'oidc_identities',
    key: ['issuer', 'sub', 'owner_id'],
    references: OWNED,
    takenAway: (restored) => signsInHere(restored.owner_id) || linked.some((one) => clashes(restored, one)),
  });
}

async function keepSignIn(live: LiveInstall, signsInHere: SignsInHere): Promise<void> {
  await live.keep<RowOf<typeof PasswordEntity>>({
    table: 'passwords',
    key: ['user_id'],
    references: { user_id: 'users' },
    takenAway: ({ user_id }) => signsInHere(user_id),
  });
  await live.keep<RowOf<typeof SessionEntity>>({
    table: 'sessions',
    key: ['token_hash'],
    references: OWNED,
    takenAway: ({ owner_id }) => signsInHere(owner_id),
  });
  await live.keep<RowOf<typeof SignInLinkEntity>>({
    table: 'sign_in_links',
    key: ['token_hash'],
    references: { user_id: 'users', maker_id: 'users' },
    takenAway: ({ kind, user_id }) => signsInHere(user_id) || kind === 'first_admin',
  });
  await live.keep<RowOf<typeof GuessEntity>>({ table: 'sign_in_guesses', key: ['id'] });
}

/** All by which somebody proves who they are. Call once the users are kept. */
export async function keepCredentials(tx: Sql, live: LiveInstall): Promise<void> {
  const signsInHere = await whoSignsInHere(live);
  const leftOut = await usersLeftOut(tx, live);
  await keepSignIn(live, signsInHere);
  await keepApiKeys(live);
  await keepIdentities(live, signsInHere);
  await live.keep<RowOf<typeof PasskeyEntity>>({
    table: 'passkeys',
    key: ['credential_id'],
    takenAway: ({ owner_id }) => signsInHere(owner_id),
    references: OWNED,
  });
  await live.keep<RowOf<typeof TotpEnrolmentEntity>>({
    table: 'totp_enrolments',
    takenAway: ({ user_id }) => signsInHere(user_id) && !leftOut.has(user_id),
    key: ['user_id'],
    references: { user_id: 'users' },
  });
  await live.keep<RowOf<typeof SudoTokenEntity>>({
    table: 'sudo_tokens',
    key: ['token_hash'],
    references: { enrolment_id: 'totp_enrolments' },
  });
  // A sign-in that is under way starts again: its details may name users by id.
  if (live.relation !== 'fresh') await tx.em().nativeDelete(ChallengeEntity, {});
}
