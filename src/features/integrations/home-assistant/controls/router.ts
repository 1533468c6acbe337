import { z } from 'zod';
import { defineError } from '../../../../domain/errors.js';
import { badField, can, Id, type Procedures, procedureWith } from '../../../../platform/procedure/index.js';
import { user } from '../../../accounts/index.js';
import type { Needs } from '../../needs.js';
import { type BrokerCheck, OBJECTIONS, type Verdict } from './broker-check.js';
import { type Consent, readConsent, storeConsent, WORDING } from './consent.js';

const procedure = procedureWith({ tag: 'Integrations' });

const controlsBlocked = defineError(
  'CONTROLS_BLOCKED',
  409,
  "Home Assistant's controls cannot be turned on.",
);

const NOT_PUBLISHING =
  'Voltrail does not publish to Home Assistant yet. Set HOME_ASSISTANT_ENABLED=true and restart it.';

const HAS_LOGIN: Partial<Record<Verdict, boolean>> = { guarded: true, open: false };

const HomeAssistant = z
  .object({
    publishing: z
      .boolean()
      .describe('Whether the cars are published, which `HOME_ASSISTANT_ENABLED` decides'),
    controls: z
      .boolean()
      .describe('Whether an admin has turned controls on. They rest while `blocked` is set'),
    unlocking: z.boolean().describe('Whether they may also unlock a car and open its charge port'),
    acts_as: z
      .object({ user_id: Id, name: z.string().nullable().describe('Null in open mode') })
      .meta({ id: 'HomeAssistantUser', description: 'The user in whose name Home Assistant commands' })
      .nullable(),
    broker_has_login: z
      .boolean()
      .nullable()
      .describe('Whether the broker refuses a client with no login. Null when that could not be tried'),
    blocked: z.string().nullable().describe('Why controls cannot be on'),
    consent: z
      .object({
        controls: z.string().describe('To show before controls are turned on'),
        unlocking: z.string().describe('To show before unlocking is allowed'),
      })
      .meta({ id: 'HomeAssistantConsent', description: 'What an admin agrees to with each switch' }),
  })
  .meta({ id: 'HomeAssistant', description: 'What Home Assistant is shown, and what it may command' });
type HomeAssistant = z.infer<typeof HomeAssistant>;

const grantsMore = (wanted: Consent, held: Consent | null): boolean =>
  wanted.user_id !== held?.user_id || (wanted.unlocking && !held.unlocking);

export function homeAssistantRouter(
  { config, db, directory }: Needs<'config' | 'db' | 'directory'>,
  broker: BrokerCheck,
): Procedures {
  async function describeBroker(): Promise<
    Pick<HomeAssistant, 'publishing' | 'broker_has_login' | 'blocked'>
  > {
    if (!config.HOME_ASSISTANT_ENABLED)
      return { publishing: false, broker_has_login: null, blocked: NOT_PUBLISHING };
    const verdict = await broker.now();
    return { publishing: true, broker_has_login: HAS_LOGIN[verdict] ?? null, blocked: OBJECTIONS[verdict] };
  }

  async function describeConsent(): Promise<
    Pick<HomeAssistant, 'controls' | 'unlocking' | 'acts_as' | 'consent'>
  > {
    const held = await readConsent(db);
    const actor = held && (await directory.callerFor(held.user_id));
    return {
      controls: held !== null,
      unlocking: held?.unlocking ?? false,
      acts_as: actor && { user_id: actor.userId, name: actor.subject },
      consent: WORDING,
    };
  }

  return {
    get: procedure({
      summary: "Get the state of Home Assistant's controls",
      route: 'GET /integrations/home-assistant',
      access: can.administer('read'),
    })
      .input(z.object({}))
      .output(HomeAssistant)
      .query(async () => ({ ...(await describeBroker()), ...(await describeConsent()) })),

    update: procedure({
      summary: "Turn Home Assistant's controls on or off",
      description: 'While they are on, whoever can publish on the MQTT broker can command cars as the user.',
      route: 'PUT /integrations/home-assistant',
      access: can.administer('write', user),
      credential: true,
      destructive: ({ controls }) => controls !== false,
      audited: ['controls', 'unlocking'],
      errors: [409],
    })
      .input(
        z.object({
          controls: z.boolean().describe('Turning them off also ends `unlocking`'),
          unlocking: z.boolean().describe('Also let them unlock a car and open its charge port'),
          user_id: Id.optional().describe('Who they act as. Default: as before, or else the caller'),
        }),
      )
      .output(HomeAssistant)
      .mutation(async ({ ctx, input: { controls, unlocking, user_id } }) => {
        const state = await describeBroker();
        const held = await readConsent(db);
        const wanted = { user_id: user_id ?? held?.user_id ?? ctx.caller.userId, unlocking };
        if (controls && grantsMore(wanted, held)) {
          if (state.blocked) throw controlsBlocked(state.blocked);
          if ((await directory.callerFor(wanted.user_id))?.role === 'viewer')
            throw badField('user_id', 'A viewer cannot command cars. Choose a member or an admin');
        }
        await storeConsent(db, controls ? wanted : null);
        return { ...state, ...(await describeConsent()) };
      }),
  };
}
