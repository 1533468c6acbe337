import { LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  can,
  checkedAs,
  Id,
  Message,
  type Procedures,
  procedureWith,
  referredBy,
} from '../../../platform/procedure/index.js';
import { MoveTo, moveDependants, releaseDependants } from '../../accounts/index.js';
import { ChannelEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Channels } from './channels.js';
import { quietHoursOf, storeQuietHours } from './quiet-hours.js';
import {
  Channel,
  ChannelInput,
  channel,
  Preferences,
  PreferencesInput,
  QuietHours,
  QuietHoursInput,
} from './schema.js';
import { configSchemaOf } from './senders/index.js';

const ChannelRequest = ChannelInput.extend({
  config: checkedAs(ChannelInput.shape.config, ({ type }) => configSchemaOf(type)),
});

const procedure = procedureWith({ tag: 'Notifications' });
const ById = z.object({ channel_id: Id });
const TestResult = z
  .object({ success: z.boolean(), message: z.string() })
  .meta({ id: 'ChannelTestResult', description: 'Whether a test message reached a channel' });

export const channelsRouter = (
  needs: Needs<'offers' | 'db' | 'clock' | 'settings'>,
  channels: Channels,
): Procedures => ({
  list: procedure({
    summary: 'List your channels',
    route: 'GET /notifications',
    relations: [referredBy('channel_id'), referredBy('channel_ids')],
    access: can.read(),
  })
    .output(z.array(Channel))
    .query(({ ctx }) => channels.list(ctx.caller.userId)),

  create: procedure({
    summary: 'Create a channel',
    route: 'POST /notifications',
    status: 201,
    access: can.write(),
  })
    .input(ChannelRequest)
    .output(Channel)
    .mutation(({ ctx, input }) => channels.create(ctx.caller, input)),

  quietHours: procedure({
    summary: 'Get your quiet hours',
    route: 'GET /notifications/quiet-hours',
    access: can.read(),
  })
    .output(QuietHours)
    .query(({ ctx }) => quietHoursOf(needs, ctx.caller.userId)),

  setQuietHours: procedure({
    summary: 'Set your quiet hours',
    description: 'Between these times in your zone, all but critical messages wait.',
    route: 'PUT /notifications/quiet-hours',
    access: can.write(),
  })
    .input(QuietHoursInput)
    .output(QuietHours)
    .mutation(async ({ ctx, input }) => {
      if (input.start === input.end) throw badRequest('end: Expected a time other than start.');
      await storeQuietHours(needs.db, ctx.caller.userId, input);
      return quietHoursOf(needs, ctx.caller.userId);
    }),

  get: procedure({
    summary: 'Get a channel',
    route: 'GET /notifications/{channel_id}',
    access: can.read(channel),
    graphql: 'channel',
  })
    .input(ById)
    .output(Channel)
    .query(({ input }) => channels.get(input.channel_id)),

  update: procedure({
    summary: 'Change a channel',
    description:
      'Fields that are left out stay, in config too, where null removes one. A new destination needs the secrets again.',
    route: 'PUT /notifications/{channel_id}',
    access: can.write(channel),
  })
    .input(ChannelRequest.partial().extend(ById.shape))
    .output(Channel)
    .mutation(({ ctx, input: { channel_id, ...change } }) => channels.update(ctx.caller, channel_id, change)),

  delete: procedure({
    summary: 'Delete a channel',
    route: 'DELETE /notifications/{channel_id}',
    access: can.write(channel, { ...channel, param: 'move_to' }),
  })
    .input(ById.extend({ move_to: MoveTo }))
    .output(Message)
    .mutation(async ({ ctx, input: { channel_id: id, move_to } }) => {
      await moveDependants(needs.offers, ctx.caller, { kind: 'channel', id }, move_to);
      await needs.db.transaction(async (tx) => {
        const row = await tx.em().findOne(ChannelEntity, id, { lockMode: LockMode.PESSIMISTIC_WRITE });
        if (row) await releaseDependants(needs.offers, tx, { kind: 'channel', id, name: row.name });
        await tx.em().nativeDelete(ChannelEntity, id);
      });
      return { message: 'The channel was deleted.' };
    }),

  toggle: procedure({
    summary: 'Turn a channel on or off',
    description: 'Flips it, unless `enabled` is given.',
    route: 'POST /notifications/{channel_id}/toggle',
    access: can.write(channel),
  })
    .input(ById.extend({ enabled: z.boolean().optional() }))
    .output(Channel)
    .mutation(({ input }) => channels.toggle(input.channel_id, input.enabled)),

  test: procedure({
    summary: 'Send a test message',
    description: 'One attempt, at once, even in quiet hours or when the channel is off.',
    route: 'POST /notifications/{channel_id}/test',
    access: can.write(channel),
    scarce: true,
  })
    .input(ById)
    .output(TestResult)
    .mutation(({ input }) => channels.test(input.channel_id)),

  preferences: procedure({
    summary: 'Get what a channel receives',
    route: 'GET /notifications/{channel_id}/preferences',
    access: can.read(channel),
  })
    .input(ById)
    .output(Preferences)
    .query(async ({ input }) => (await channels.get(input.channel_id)).preferences),

  setPreferences: procedure({
    summary: 'Choose what a channel receives',
    route: 'PUT /notifications/{channel_id}/preferences',
    access: can.write(channel),
  })
    .input(PreferencesInput.extend(ById.shape))
    .output(Preferences)
    .mutation(({ input: { channel_id, ...change } }) => channels.setPreferences(channel_id, change)),
});
