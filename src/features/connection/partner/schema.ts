import { z } from 'zod';
import type { Route } from '../../../platform/procedure/index.js';

/** A route under `/devtools`, also served under `/dev-tools`. */
export function devtool(
  method: 'GET' | 'POST' | 'DELETE',
  ...names: [string, ...string[]]
): { route: Route; aliases: Route[] } {
  const routes = names.flatMap((name): Route[] => [
    `${method} /devtools/${name}`,
    `${method} /dev-tools/${name}`,
  ]);
  return { route: `${method} /devtools/${names[0]}`, aliases: routes.slice(1) };
}

export const Domain = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .regex(
    /^[a-z0-9-]+(\.[a-z0-9-]+)+$/,
    'must be a host name such as cars.example.com, without scheme, port or path',
  );

export const Connectivity = z
  .object({
    url: z.string(),
    reachable: z.boolean().nullable(),
    status_code: z.int32().nullable(),
    latency_ms: z.number().nullable(),
    error: z.string().nullable(),
  })
  .meta({ id: 'VendorConnectivity', description: "Whether Tesla's API can be reached from this server" });
export type Connectivity = z.infer<typeof Connectivity>;

export const KeyComparison = z
  .object({
    response: z
      .object({ public_key: z.string().nullable().describe('PEM') })
      .meta({ id: 'RegisteredKey', description: 'The public key that Tesla holds for a domain' }),
    verification: z
      .object({
        remote_key_found: z.boolean(),
        matches_local: z.boolean(),
        local_key_configured: z.boolean(),
      })
      .meta({ id: 'KeyVerification', description: 'Whether Tesla and this server hold the same public key' }),
  })
  .meta({ id: 'KeyComparison', description: "The public key that Tesla holds, compared with this server's" });
export type KeyComparison = z.infer<typeof KeyComparison>;

export const KeyStatus = z
  .object({
    configured: z.boolean(),
    public_key: z.string().nullable().describe('PEM'),
    fingerprint: z.string().nullable().describe('SHA-256 of the key in DER'),
    public_key_url: z.string().describe('Where Tesla fetches it'),
    private_key_file: z
      .string()
      .nullable()
      .describe('For the command proxy. Null when this server has no such file'),
    can_sign: z.boolean().describe('Whether this server can use the private key'),
    sealing_key_file: z
      .string()
      .nullable()
      .describe(
        'To be saved: no backup holds it, and it opens the private keys in one. Null with ENCRYPTION_KEY',
      ),
  })
  .meta({ id: 'PartnerKeyStatus', description: 'The state of the key pair with which commands are signed' });
export type KeyStatus = z.infer<typeof KeyStatus>;

export const Pairing = z
  .object({
    pairing_url: z.string().describe("To open on a phone with the owner's Tesla app"),
    key_paired: z.boolean().nullable(),
    signing_required: z.boolean().nullable(),
    firmware: z.string().nullable(),
  })
  .meta({ id: 'KeyPairing', description: "Whether a car has this server's key, and the link that adds it" });
export type Pairing = z.infer<typeof Pairing>;

/** A car that takes unsigned commands cannot hold a key. */
export const PairingState = z
  .enum(['paired', 'unpaired', 'not_needed'])
  .meta({ id: 'PairingState', description: "Whether a car has this server's key" });
export type PairingState = z.infer<typeof PairingState>;
