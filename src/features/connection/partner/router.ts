import { z } from 'zod';
import {
  can,
  Id,
  JsonValue,
  type Procedures,
  procedureWith,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { endpoints, REGIONS } from '../../../tesla/index.js';
import { vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import {
  baseOf,
  compareKeys,
  keyStatus,
  knownDomain,
  type PartnerNeeds,
  pairing,
  publicKeyUrl,
  regionOf,
  registerPartner,
  requireDomain,
  testConnectivity,
} from './account.js';
import { adviseOnKeys, keysChanged } from './custody.js';
import { generateKey } from './keys.js';
import { Connectivity, Domain, devtool, KeyComparison, KeyStatus, Pairing } from './schema.js';

const procedure = procedureWith({ tag: 'Partner set-up' });
const errors = [500, 502, 503];
const text = z.string().nullable();
const region = z
  .enum(['na', 'eu', 'cn'])
  .describe("A region of Tesla's API")
  .optional()
  .describe('Default: the region of VENDOR_API_BASE_URL');

export const partnerRouter = (needs: PartnerNeeds & Needs<'log' | 'bus'>): Procedures => ({
  info: procedure({
    summary: 'Show the Fleet API settings',
    ...devtool('GET', 'fleet-api-info'),
    access: can.administer('read'),
  })
    .output(
      z
        .object({
          base_url: z.string(),
          client_id: text,
          regions: z.array(z.string()).describe("Tesla's regional bases"),
          public_key_url: z.string(),
        })
        .meta({ id: 'FleetApiInfo', description: "How this server is set up to reach Tesla's Fleet API" }),
    )
    .query(async () => ({
      base_url: endpoints(needs.config).apiBase,
      client_id: needs.config.VENDOR_CLIENT_ID ?? null,
      regions: Object.values(REGIONS),
      public_key_url: publicKeyUrl(await knownDomain(needs)),
    })),

  testConnectivity: procedure({
    summary: 'Check that the Fleet API answers',
    ...devtool('GET', 'test-connectivity', 'test-api'),
    errors: [503],
    access: can.administer('read'),
  })
    .output(Connectivity)
    .query(() => testConnectivity(needs)),

  region: procedure({
    summary: "Ask Tesla for your account's region",
    ...devtool('GET', 'user/region', 'detect-region'),
    errors: [401, ...errors],
    access: can.read(),
  })
    .output(
      z
        .object({
          response: z
            .object({ region: text, fleet_api_base_url: text })
            .meta({ id: 'VendorRegion', description: "The region of Tesla's API that serves an account" }),
        })
        .meta({ id: 'VendorRegionAnswer', description: "Tesla's answer about an account's region" }),
    )
    .query(async ({ ctx }) => ({ response: await regionOf(needs, ctx.caller.userId) })),

  tokenInfo: procedure({
    summary: 'Describe your Tesla token',
    ...devtool('GET', 'token-info'),
    access: can.read(),
  })
    .output(
      z
        .object({
          valid: z.boolean(),
          expires_at: Timestamp.nullable(),
          scopes: z.array(z.string()).nullable(),
        })
        .meta({ id: 'VendorTokenInfo', description: "The scopes and expiry of the token for Tesla's API" }),
    )
    .query(async ({ ctx: { caller } }) => {
      const { authenticated, expires_at, scopes } = await needs.tesla.status(caller.userId);
      return { valid: authenticated, expires_at, scopes };
    }),

  keyStatus: procedure({
    summary: "Show the application's public key",
    ...devtool('GET', 'public-key-status'),
    access: can.administer('read'),
  })
    .output(KeyStatus)
    .query(() => keyStatus(needs)),

  generateKey: procedure({
    summary: "Make the application's key pair",
    description:
      'The private key is sealed in the database, and goes into no reply. It also goes, unsealed, to VENDOR_PRIVATE_KEY_FILE, for the proxy.',
    ...devtool('POST', 'generate-keypair'),
    errors: [409],
    access: can.administer('write'),
    credential: true,
    destructive: (input) => Boolean(input.overwrite),
    audited: ['overwrite'],
  })
    .input(
      z.object({
        overwrite: z.boolean().default(false).describe('Replace the key. Every car must pair again'),
      }),
    )
    .output(KeyStatus)
    .mutation(async ({ input }) => {
      await generateKey(needs, input.overwrite);
      await adviseOnKeys(needs);
      needs.bus.publish(keysChanged);
      return keyStatus(needs);
    }),

  register: procedure({
    summary: 'Register the application with Tesla in one region',
    description: "Answers with Tesla's body. A refusal has Tesla's status, and Tesla's body as `details`.",
    ...devtool('POST', 'register-partner'),
    errors: [412, ...errors],
    access: can.administer('write'),
    audited: ['domain', 'region'],
  })
    .input(z.object({ domain: Domain, region }))
    .output(JsonValue)
    .mutation(({ ctx: { caller }, input }) =>
      registerPartner(needs, input.domain, baseOf(needs.config, input.region), caller.userId),
    ),

  registeredKey: procedure({
    summary: 'Compare the key that Tesla holds with the local one',
    ...devtool('GET', 'partner-public-key'),
    errors,
    access: can.administer('read'),
  })
    .input(z.object({ domain: Domain.optional().describe('Default: the registered one'), region }))
    .output(KeyComparison)
    .query(async ({ input }) =>
      compareKeys(needs, await requireDomain(needs, input.domain), baseOf(needs.config, input.region)),
    ),

  pair: procedure({
    summary: 'Get the link that adds the key to a car, and whether the car has it',
    description: 'Only the owner can pair, in the Tesla app. Call it again to see the result.',
    ...devtool('POST', 'pair-vehicle-key'),
    errors: [401, ...errors],
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id.optional(), domain: Domain.optional() }))
    .output(Pairing)
    .mutation(({ input }) => pairing(needs, input.vehicle_id, input.domain)),
});
