import { z } from 'zod';
import { AUTH_MODES } from '../../../platform/config/index.js';
import { defineResource, Id, type Resource, Timestamp } from '../../../platform/procedure/index.js';
import { MAX_SUBJECT_LENGTH } from '../access/users.js';
import { CodeInput } from '../totp/schema.js';
import { Role, Subject } from '../users/schema.js';

export const device: Resource = defineResource({ name: 'device', table: 'sessions', owner: 'user' });
export const invitation: Resource = defineResource({
  name: 'invitation',
  table: 'sign_in_links',
  owner: 'account',
});

/** NIST SP 800-63B's least length, with no rule on what it is made of. Guesses are limited and hashes are slow. */
const SHORTEST_PASSWORD = 8;
const LONGEST_PASSWORD = 1024;
const TOO_SHORT = `Use at least ${SHORTEST_PASSWORD} characters`;

const AnyPassword = z.string().max(LONGEST_PASSWORD).meta({ format: 'password' });
const NewPassword = AnyPassword.min(SHORTEST_PASSWORD, { error: TOO_SHORT, abort: true })
  // An emoji is one character, though a string counts it as two.
  .refine((password) => [...password.normalize('NFKC')].length >= SHORTEST_PASSWORD, TOO_SHORT);
const NewName = Subject.refine((name) => !/[\p{Cc}\p{Cf}]/u.test(name), 'Use no invisible characters');

export const Token = z.string().max(200).describe('From the link');
export const AuthMode = z.enum(AUTH_MODES).meta({
  id: 'AuthMode',
  description: 'How callers are identified: not at all, by built-in sign-in, or by a proxy',
});

export const PasswordSignIn = z.object({
  subject: z.string().trim().max(MAX_SUBJECT_LENGTH).describe("The user's name, in any letter case"),
  password: AnyPassword,
  code: CodeInput.shape.code.optional().describe('For a user with TOTP: a code, or a backup code'),
});
export type PasswordSignIn = z.infer<typeof PasswordSignIn>;

export const NewAccount = z.object({ subject: NewName, password: NewPassword });
export type NewAccount = z.infer<typeof NewAccount>;

export const Acceptance = z.object({
  token: Token,
  subject: NewName.optional().describe('Only for an invitation that names nobody'),
  password: NewPassword,
});
export type Acceptance = z.infer<typeof Acceptance>;

export const PasswordChange = z.object({
  current_password: AnyPassword.optional().describe('Needed unless you have none'),
  password: NewPassword,
});
export type PasswordChange = z.infer<typeof PasswordChange>;

export const SignedIn = z
  .object({ id: Id, subject: z.string() })
  .meta({ id: 'SignedIn', description: 'The user who has just signed in' });
export type SignedIn = z.infer<typeof SignedIn>;

export const SignInOptions = z
  .object({
    mode: AuthMode,
    needs_first_admin: z.boolean().describe("The server's console shows a link that makes one"),
    provider: z.string().nullable().describe('The name of the OpenID provider, if there is one'),
  })
  .meta({ id: 'SignInOptions', description: 'The ways to sign in to this install' });

const LinkKind = z
  .enum(['invitation', 'reset', 'first_admin'])
  .meta({ id: 'SignInLinkKind', description: 'What a sign-in link lets its holder do' });

export const LinkPurpose = z
  .object({
    kind: LinkKind,
    subject: z.string().nullable().describe('Null when whoever opens the link chooses a name'),
    suggested_subject: z.string().nullable().describe('For the first admin: the name that the install knows'),
    role: Role.nullable(),
    expires_at: Timestamp,
  })
  .meta({ id: 'SignInLinkPurpose', description: 'What a sign-in link is for, and until when' });

export const Invitation = z
  .object({
    id: Id,
    kind: LinkKind,
    subject: z.string().nullable(),
    role: Role.nullable(),
    created_by: z.string().nullable().describe('Null for a link from the command line'),
    created_at: Timestamp,
    expires_at: Timestamp,
  })
  .meta({ id: 'Invitation', description: 'An unused sign-in link, without its token' });
export type Invitation = z.infer<typeof Invitation>;

export const InvitationRequest = z.object({
  subject: NewName.optional().describe('Without it, whoever opens the link chooses a name'),
  role: Role.optional().describe('By default member, or the role that the named user has'),
});

export const CreatedInvitation = Invitation.extend({
  url: z.string().describe('Shown this once. It works once'),
  token: z.string(),
}).meta({
  id: 'CreatedInvitation',
  description: 'A new sign-in link with its token, which is shown only once',
});
export type CreatedInvitation = z.infer<typeof CreatedInvitation>;

export const Device = z
  .object({
    id: Id,
    current: z.boolean().describe('The device that asks'),
    method: z
      .enum(['password', 'passkey', 'oidc'])
      .meta({ id: 'SignInMethod', description: 'How a device signed in' }),
    user_agent: z.string().nullable(),
    address: z.string().nullable().describe('Where it was last seen'),
    created_at: Timestamp,
    last_seen_at: Timestamp,
    expires_at: Timestamp,
  })
  .meta({ id: 'Device', description: 'A browser in which you are signed in' });
