import { existsSync } from 'node:fs';
import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { can, Id, JsonValue, procedure, router, Timestamp } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { endpoints, memberOf, REGIONS, responseOf } from '../../../tesla/index.js';
import { vehicle } from '../../accounts/index.js';
import {
  compareKeys,
  knownDomain,
  pairingUrl,
  publicKeyUrl,
  registerPartner,
  requireDomain,
  testConnectivity,
} from './account.js';
import { fingerprintOf, generateKey, localKey, pemOf, privateKeyFile } from './keys.js';
import { Connectivity, Domain, devtool, KeyComparison, KeyStatus, Pairing } from './schema.js';

const tag = 'Partner set-up';
const errors = [500, 502, 503];
const text = z.string().nullable();
const region = z.enum(['na', 'eu', 'cn']).optional().describe('Default: the region of VENDOR_API_BASE_URL');

function baseOf({ config }: Services, name: keyof typeof REGIONS | undefined): string {
  const { apiBase, regions } = endpoints(config);
  if (name && !regions.includes(REGIONS[name]))
    throw badRequest(`An application at ${apiBase} cannot be registered in the region ${name}.`);
  return name ? REGIONS[name] : apiBase;
}

async function keyStatus(services: Services): Promise<KeyStatus> {
  const key = await localKey(services);
  const file = privateKeyFile(services.config);
  return {
    configured: key !== null,
    public_key: key && pemOf(key),
    fingerprint: key && fingerprintOf(key),
    public_key_url: publicKeyUrl(await knownDomain(services)),
    private_key_file: existsSync(file) ? file : null,
  };
}

async function pairing(services: Services, vehicleId: number | undefined, given?: string): Promise<Pairing> {
  const domain = await requireDomain(services, given);
  const status = vehicleId ? await services.tesla.fleetStatus(vehicleId, { fresh: true }) : null;
  return {
    pairing_url: pairingUrl(domain, vehicleId ? await services.registry.vinOf(vehicleId) : undefined),
    key_paired: status?.keyPaired ?? null,
    signing_required: status?.signingRequired ?? null,
    firmware: status?.firmware ?? null,
  };
}

export const partnerRouter = router({
  info: procedure({
    tag,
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
        .meta({ id: 'FleetApiInfo' }),
    )
    .query(async ({ ctx: { services } }) => ({
      base_url: endpoints(services.config).apiBase,
      client_id: services.config.VENDOR_CLIENT_ID ?? null,
      regions: Object.values(REGIONS),
      public_key_url: publicKeyUrl(await knownDomain(services)),
    })),

  testConnectivity: procedure({
    tag,
    summary: 'Check that the Fleet API answers',
    ...devtool('GET', 'test-connectivity', 'test-api'),
    errors: [503],
    access: can.administer('read'),
  })
    .output(Connectivity)
    .query(({ ctx }) => testConnectivity(ctx.services)),

  region: procedure({
    tag,
    summary: "Ask Tesla for your account's region",
    ...devtool('GET', 'user/region', 'detect-region'),
    errors: [401, ...errors],
    access: can.read(),
  })
    .output(
      z
        .object({
          response: z.object({ region: text, fleet_api_base_url: text }).meta({ id: 'VendorRegion' }),
        })
        .meta({ id: 'VendorRegionAnswer' }),
    )
    .query(async ({ ctx: { services, caller } }) => {
      const response = responseOf(
        await services.tesla.forUser(caller.userId, { method: 'GET', path: '/users/region' }),
      );
      const read = (name: string): string | null => text.catch(null).parse(memberOf(response, name));
      return { response: { region: read('region'), fleet_api_base_url: read('fleet_api_base_url') } };
    }),

  tokenInfo: procedure({
    tag,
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
        .meta({ id: 'VendorTokenInfo' }),
    )
    .query(async ({ ctx: { services, caller } }) => {
      const { authenticated, expires_at, scopes } = await services.tesla.status(caller.userId);
      return { valid: authenticated, expires_at, scopes };
    }),

  keyStatus: procedure({
    tag,
    summary: "Show the application's public key",
    ...devtool('GET', 'public-key-status'),
    access: can.administer('read'),
  })
    .output(KeyStatus)
    .query(({ ctx }) => keyStatus(ctx.services)),

  generateKey: procedure({
    tag,
    summary: "Make the application's key pair",
    description: 'The private key goes to a file for the command proxy, and into no reply.',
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
    .mutation(async ({ ctx, input }) => {
      await generateKey(ctx.services, input.overwrite);
      return keyStatus(ctx.services);
    }),

  register: procedure({
    tag,
    summary: 'Register the application with Tesla in one region',
    description: "Answers with Tesla's body. A refusal has Tesla's status, and Tesla's body as `details`.",
    ...devtool('POST', 'register-partner'),
    errors: [412, ...errors],
    access: can.administer('write'),
    audited: ['domain', 'region'],
  })
    .input(z.object({ domain: Domain, region }))
    .output(JsonValue)
    .mutation(({ ctx: { services, caller }, input }) =>
      registerPartner(services, input.domain, baseOf(services, input.region), caller.userId),
    ),

  registeredKey: procedure({
    tag,
    summary: 'Compare the key that Tesla holds with the local one',
    ...devtool('GET', 'partner-public-key'),
    errors,
    access: can.administer('read'),
  })
    .input(z.object({ domain: Domain.optional().describe('Default: the registered one'), region }))
    .output(KeyComparison)
    .query(async ({ ctx: { services }, input }) =>
      compareKeys(services, await requireDomain(services, input.domain), baseOf(services, input.region)),
    ),

  pair: procedure({
    tag,
    summary: 'Get the link that adds the key to a car, and whether the car has it',
    description: 'Only the owner can pair, in the Tesla app. Call it again to see the result.',
    ...devtool('POST', 'pair-vehicle-key'),
    errors: [401, ...errors],
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id.optional(), domain: Domain.optional() }))
    .output(Pairing)
    .mutation(({ ctx, input }) => pairing(ctx.services, input.vehicle_id, input.domain)),
});
