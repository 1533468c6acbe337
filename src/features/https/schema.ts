import { z } from 'zod';
import { Timestamp } from '../../platform/procedure/index.js';

export const Problem = z
  .object({
    cause: z
      .enum([
        'dns',
        'caa',
        'port_closed',
        'other_server',
        'rate_limited',
        'domain_refused',
        'email_refused',
        'authority',
        'interrupted',
        'local_port',
        'key_locked',
      ])
      .describe('What kind of thing went wrong'),
    message: z.string().describe('What is wrong and what to do, for the owner'),
    detail: z.string().nullable().describe("The certificate authority's own words"),
  })
  .meta({ id: 'HttpsProblem', description: 'Why no certificate could be had' });
export type Problem = z.infer<typeof Problem>;

export const Step = z
  .enum(['queued', 'ordering', 'validating', 'issuing'])
  .describe('How far an order for a certificate has come');
export type Step = z.infer<typeof Step>;

const LocalPort = z
  .object({
    port: z.int(),
    open: z.boolean(),
    problem: z.string().nullable(),
  })
  .meta({
    id: 'HttpsPort',
    description: 'A port that built-in HTTPS needs, and whether the server could open it',
  });
export type LocalPort = z.infer<typeof LocalPort>;

export const HttpsStatus = z
  .object({
    state: z
      .enum(['no_domain', 'own_proxy', 'needs_sign_in', 'ordering', 'failed', 'ready'])
      .describe('`ready` while a valid certificate is served, even if its renewal has failed'),
    domain: z.string().nullable(),
    url: z.string().nullable(),
    built_in: z.boolean(),
    open_mode: z.boolean().describe('Built-in HTTPS is refused while this holds'),
    email: z.string().nullable(),
    authority: z.object({ name: z.string(), terms_url: z.string().nullable() }).meta({
      id: 'CertificateAuthority',
      description: "The authority that issues this server's HTTPS certificate",
    }),
    http: LocalPort,
    https: LocalPort,
    stream_port: z.int().describe('The public port that cars stream to'),
    certificate: z
      .object({ expires_at: Timestamp, renews_at: Timestamp, expiring: z.boolean() })
      .meta({ id: 'HttpsCertificate', description: 'When the HTTPS certificate expires and is renewed' })
      .nullable(),
    step: Step.nullable().describe('Of the order that is under way'),
    problem: Problem.nullable(),
    next_attempt_at: Timestamp.nullable().describe('After a failure, when the server tries again by itself'),
    retry_allowed_at: Timestamp.nullable().describe("Set while the authority's limits forbid another order"),
    from_environment: z
      .array(
        z.enum(['domain', 'built_in', 'email', 'http_port', 'https_port']).describe('A setting of HTTPS'),
      )
      .describe('What the environment has fixed'),
  })
  .meta({ id: 'HttpsStatus', description: 'The state of built-in HTTPS and its certificate' });
export type HttpsStatus = z.infer<typeof HttpsStatus>;

const Port = z.int().min(1).max(65_535);

export const HttpsSettings = z.object({
  domain: z
    .string()
    .trim()
    .toLowerCase()
    .regex(z.regexes.domain, 'Enter a name such as cars.example.com, with no https://, port or path')
    .max(253),
  built_in: z.boolean().default(false).describe('False leaves HTTPS to your own proxy or tunnel'),
  agree_to_terms: z.boolean().default(false).describe("The authority's. Needed to turn built-in HTTPS on"),
  email: z.email().nullable().optional().describe('Given to the authority. Null removes it'),
  http_port: Port.optional().describe('The local port that public port 80 leads to'),
  https_port: Port.optional().describe('The local port that public port 443 leads to'),
});
export type HttpsSettings = z.infer<typeof HttpsSettings>;
