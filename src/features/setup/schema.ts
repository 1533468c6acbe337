import { z } from 'zod';
import { Id } from '../../platform/procedure/index.js';
import { LinkStatus, PairingState, PORT_PROBLEMS } from '../connection/index.js';

export const Way = z.enum(['own', 'relay']).meta({
  id: 'SetupWay',
  description: 'Whether cars are reached with your own Tesla application or through a relay',
});

const Step = z
  .object({
    name: z
      .enum([
        'way',
        'sign_in',
        'domain',
        'application',
        'sealing_key',
        'relay',
        'account',
        'pairing',
        'streaming',
        'signal',
      ])
      .meta({ id: 'SetupStepName', description: 'A step of set-up' }),
    state: z
      .enum(['done', 'to_do', 'waiting', 'optional'])
      .describe(
        '`waiting` needs an earlier step, or an admin. `optional` is what an install that was set up by hand works without',
      ),
  })
  .meta({ id: 'SetupStep', description: 'One step of set-up, and its state' });
export type Step = z.infer<typeof Step>;

const Application = z
  .object({
    domain: z.string().nullable().describe('Where Tesla fetches the key'),
    origins: z.array(z.string()).describe("To allow at Tesla's developer site"),
    redirect_uri: z.string(),
    client_id: z.string().nullable(),
    has_secret: z.boolean(),
    china: z.boolean(),
    registered: z.boolean().describe('With this domain and this key'),
    from_environment: z.array(
      z
        .enum(['client_id', 'client_secret', 'redirect_uri', 'region', 'key'])
        .describe('A setting of the Tesla application'),
    ),
  })
  .meta({
    id: 'SetupApplication',
    description: 'The Tesla developer application of this install, without its secret',
  });
export type Application = z.infer<typeof Application>;

const Keys = z
  .object({
    sealed_by: z.enum(['file', 'environment']).nullable().describe('Null while nothing is sealed'),
    file: z.string().nullable().describe('Where the sealing key is on the server'),
    saved: z.boolean(),
    locked: z.boolean().describe('Something is sealed under a key that this server does not have'),
    can_sign: z.boolean().nullable().describe('Null without a key to the cars'),
  })
  .meta({ id: 'SetupKeys', description: 'The state of the keys that sign commands and encrypt secrets' });
export type Keys = z.infer<typeof Keys>;

const Install = z
  .object({
    open: z.boolean().describe('Sign-in is off'),
    public_url: z.string().nullable(),
    domain_ready: z.boolean(),
    application: Application,
    keys: Keys,
  })
  .meta({ id: 'SetupInstall', description: 'The parts of set-up that concern the whole install' });
export type Install = z.infer<typeof Install>;

const Car = z
  .object({
    vehicle_id: Id,
    vin: z.string(),
    name: z.string().nullable(),
    pairing: PairingState.nullable().describe('Null until Tesla has told, and through a relay'),
    pairing_url: z.string().nullable(),
    stream: z
      .enum(['not_asked', 'stopped', 'waits_for_pairing', 'on', 'unable', 'interrupted'])
      .meta({ id: 'SetupStream', description: 'How far a car is on its way to streaming' }),
    reason: z.string().nullable().describe('Why the car is unable to stream'),
    heard: z.boolean().describe('It has streamed. Through a relay, a poll counts too'),
  })
  .meta({ id: 'SetupCar', description: 'How far one car is on its way to streaming' });
export type Car = z.infer<typeof Car>;

const Streaming = z
  .object({
    ready: z.boolean().describe('The install has an address for the cars to dial'),
    host: z.string().nullable(),
    port: z.int(),
    port_problem: z.enum(PORT_PROBLEMS).nullable().describe("Why this server's port is shut"),
    from_environment: z.boolean(),
    usd_per_car: z.number().describe('A month, for a car that is driven an hour a day'),
  })
  .meta({ id: 'SetupStreaming', description: 'Where cars are told to stream to, and what that costs' });
export type Streaming = z.infer<typeof Streaming>;

export const SetupStatus = z
  .object({
    steps: z.array(Step).describe("The caller's, in order"),
    way: Way.nullable(),
    suspended: z.boolean().describe('Calls to Tesla are suspended. That undoes no step'),
    install: Install.nullable().describe('For admins'),
    link: LinkStatus,
    account_cars: z.int().describe('How many were found in the Tesla account'),
    cars: z.array(Car).describe('Those of them that the caller owns'),
    streaming: Streaming,
  })
  .meta({ id: 'SetupStatus', description: 'How far set-up has come, step by step and car by car' });
export type SetupStatus = z.infer<typeof SetupStatus>;
export type Facts = Omit<SetupStatus, 'steps'>;

const pasted = z.string().trim().min(1, 'Paste it here').max(500, 'This is too long');

export const Credentials = z.object({
  client_id: pasted.optional().describe('Default: the one in use'),
  client_secret: pasted.optional().describe('Default: the one in use'),
  china: z.boolean().optional().describe('Tesla keeps applications and accounts in China apart'),
});
export type Credentials = z.infer<typeof Credentials>;
