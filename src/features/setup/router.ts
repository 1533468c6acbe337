import { z } from 'zod';
import { changeInstall } from '../../platform/install.js';
import { type Caller, can, Id, type Procedures, procedureWith } from '../../platform/procedure/index.js';
import { vehicle } from '../accounts/index.js';
import { register, saveCredentials } from './application.js';
import { findCars, startStreaming } from './cars.js';
import { plainly } from './errors.js';
import type { Needs } from './needs.js';
import { Credentials, SetupStatus, Way } from './schema.js';
import { handOverSealingKey } from './sealing-key.js';
import { statusFor } from './status.js';

const procedure = procedureWith({ tag: 'Set-up' });
const errors = [409, 429, 502, 503];

export function setupRouter(needs: Needs): Procedures {
  const statusAfter = (work: Promise<unknown>, caller: Caller): Promise<SetupStatus> =>
    work.then(() => statusFor(needs, caller), plainly);
  return {
    status: procedure({
      summary: 'Show your steps of the set-up',
      description:
        'It wakes no car. While one is unpaired, Tesla is asked about the whole account at most every 5 seconds, at no cost.',
      route: 'GET /setup',
      access: can.manageAccount('read'),
    })
      .output(SetupStatus)
      .query(({ ctx }) => statusFor(needs, ctx.caller)),

    chooseWay: procedure({
      summary: 'Choose between your own Tesla application and a relay',
      route: 'PUT /setup/way',
      access: can.administer('write'),
      audited: ['way'],
    })
      .input(z.object({ way: Way }))
      .output(SetupStatus)
      .mutation(({ ctx, input }) =>
        statusAfter(changeInstall(needs.db, { setup_way: input.way }), ctx.caller),
      ),

    saveApplication: procedure({
      summary: "Check your Tesla application's client ID and secret, and store them",
      description: 'They are sealed, and take effect at once. The secret is never shown again.',
      route: 'PUT /setup/application',
      errors,
      access: can.administer('write'),
      credential: true,
      destructive: true,
      scarce: true,
    })
      .input(Credentials)
      .output(SetupStatus)
      .mutation(({ ctx, input }) => statusAfter(saveCredentials(needs, input), ctx.caller)),

    register: procedure({
      summary: 'Make a key if there is none, and register the domain with Tesla',
      route: 'POST /setup/register',
      errors,
      access: can.administer('write'),
      credential: true,
      scarce: true,
    })
      .output(SetupStatus)
      .mutation(({ ctx: { caller } }) => statusAfter(register(needs, caller.userId), caller)),

    saveSealingKey: procedure({
      summary: 'Get the sealing key, to keep apart from your backups',
      description:
        'It then counts as saved. In open mode, and with ENCRYPTION_KEY, nothing is handed out, and this only confirms a copy.',
      route: 'POST /setup/sealing-key',
      errors: [409],
      access: can.administer('write'),
      credential: true,
      destructive: true,
    })
      .output(
        z.object({ filename: z.string(), content: z.string().nullable() }).meta({
          id: 'SealingKey',
          description: 'The key that encrypts stored secrets, as a file to keep safe',
        }),
      )
      .mutation(async ({ ctx }) => ({
        filename: 'sealing.key',
        content: await handOverSealingKey(needs, ctx.caller),
      })),

    findCars: procedure({
      summary: "Fetch your account's vehicles, registering in its region if need be",
      route: 'POST /setup/cars',
      errors: [401, ...errors],
      access: can.write(),
      scarce: true,
    })
      .input(z.object({ revive: z.boolean().default(false).describe('Deleted vehicles come back') }))
      .output(SetupStatus)
      .mutation(({ ctx: { caller }, input }) => statusAfter(findCars(needs, caller, input.revive), caller)),

    startStreaming: procedure({
      summary: "Accept streaming's cost, for one vehicle or for all of yours that were never asked",
      description: "An admin's call also opens the cars' port, unless the environment has its own way.",
      route: 'POST /setup/streaming',
      errors: [401, ...errors],
      access: can.write(vehicle),
    })
      .input(z.object({ vehicle_id: Id.optional() }))
      .output(SetupStatus)
      .mutation(({ ctx: { caller }, input }) =>
        statusAfter(startStreaming(needs, caller, input.vehicle_id), caller),
      ),
  };
}
