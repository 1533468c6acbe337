import { z } from 'zod';
import { defineResource, Id, type Resource, Timestamp } from '../../../platform/procedure/index.js';
import { Acceptance } from '../sign-in/schema.js';

export const oidcIdentity: Resource = defineResource({
  name: 'oidc_identity',
  table: 'oidc_identities',
  owner: 'user',
});

export const OidcIdentity = z
  .object({
    id: Id,
    issuer: z.string(),
    label: z.string().nullable().describe('What the provider called the account when it was linked'),
    current: z.boolean().describe('False when its provider is no longer the one in use'),
    created_at: Timestamp,
  })
  .meta({ id: 'OidcIdentity', description: 'An account at an OpenID provider with which you can sign in' });

export const OidcDeparture = z
  .object({ url: z.string().describe('Send the same browser here within 15 minutes') })
  .meta({ id: 'OidcDeparture', description: 'Where to send a browser to sign in at the OpenID provider' });

export const OidcSignIn = Acceptance.pick({ token: true, subject: true }).partial();
export type OidcSignIn = z.infer<typeof OidcSignIn>;

const Parameter = z.string().max(8192).optional();
export const OidcAnswer = z.object({ code: Parameter, state: Parameter, iss: Parameter, error: Parameter });
export type OidcAnswer = z.infer<typeof OidcAnswer>;

export const OidcProvider = z
  .object({
    issuer: z.string().nullable(),
    client_id: z.string().nullable(),
    has_secret: z.boolean(),
    name: z.string().nullable(),
    redirect_uri: z.string().describe('To register at the provider, for the address of this request'),
    from_environment: z
      .array(z.string())
      .describe('While the environment has any of its settings, none can be changed'),
    dependent_users: z.array(z.string()).describe('Those who have no other way to sign in'),
  })
  .meta({
    id: 'OidcProvider',
    description: 'The OpenID Connect provider of this install, without its secret',
  });
export type OidcProvider = z.infer<typeof OidcProvider>;

export const OidcProviderChange = z.object({
  issuer: z
    .string()
    .trim()
    .max(500)
    .regex(/^https?:\/\/[^\s?#@]+$/i, {
      error: 'Enter an address such as https://id.example.com',
      abort: true,
    })
    .refine((text) => URL.canParse(text), 'This is not a valid address')
    .overwrite((text) => text.replace(/\/\.well-known\/openid-configuration$/, '')),
  client_id: z.string().trim().min(1).max(500),
  client_secret: z
    .string()
    .trim()
    .max(2000)
    .optional()
    .describe('Without it, the stored one stays while the issuer and client do. Empty for a public client'),
  name: z.string().trim().max(40).optional().describe('For the button'),
});
export type OidcProviderChange = z.infer<typeof OidcProviderChange>;
