import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type CallContext, can, Id, Message, procedure, router } from '../../../platform/procedure/index.js';
import { checkDestination, mergeConfig, openConfig, publicConfig } from './config.js';
import { DeliveryFailure } from './message.js';
import { preferencesOf } from './preferences.js';
import { quietHoursProcedures } from './quiet-hours-procedures.js';
import {
  Channel,
  ChannelInput,
  type ChannelRow,
  type ChannelType,
  type Config,
  channel,
  Preferences,
  PreferencesInput,
} from './schema.js';
import { send } from './send.js';

const tag = 'Notifications';
const ById = z.object({ channel_id: Id });
const TestResult = z.object({ success: z.boolean(), message: z.string() }).meta({ id: 'ChannelTestResult' });

async function one(sql: Sql, text: string, values: unknown[]): Promise<ChannelRow> {
  return (await sql.query<ChannelRow>(text, values))[0] ?? channel.missing();
}

const load = ({ services }: CallContext, id: number): Promise<ChannelRow> =>
  one(services.db, 'select * from channels where id = $1', [id]);

const nowOf = ({ services }: CallContext): string => formatTimestamp(services.clock.now());

function toChannel({ services }: CallContext, row: ChannelRow): Channel {
  return { ...row, ...publicConfig(row.type, openConfig(services, row)), preferences: preferencesOf(row) };
}

function sealed(
  { services, caller }: CallContext,
  type: ChannelType,
  stored: Config | null,
  change: Config,
): string {
  const config = mergeConfig(type, stored, change);
  checkDestination(type, config, caller.role === 'admin');
  return services.secrets.seal(JSON.stringify(config));
}

export const channelsRouter = router({
  list: procedure({ tag, summary: 'List your channels', route: 'GET /notifications', access: can.read() })
    .output(z.array(Channel))
    .query(async ({ ctx }) => {
      const rows = await ctx.services.db.query<ChannelRow>(
        'select * from channels where owner_id = $1 order by id',
        [ctx.caller.userId],
      );
      return rows.map((row) => toChannel(ctx, row));
    }),

  create: procedure({
    tag,
    summary: 'Create a channel',
    route: 'POST /notifications',
    status: 201,
    access: can.write(),
  })
    .input(ChannelInput)
    .output(Channel)
    .mutation(async ({ ctx, input: { name, type, config, enabled = true } }) => {
      const row = await one(
        ctx.services.db,
        `insert into channels (owner_id, name, type, config, enabled, created_at, updated_at)
         values ($1, $2, $3, $4, $5, $6, $6) returning *`,
        [ctx.caller.userId, name, type, sealed(ctx, type, null, config), enabled, nowOf(ctx)],
      );
      return toChannel(ctx, row);
    }),

  ...quietHoursProcedures,

  get: procedure({
    tag,
    summary: 'Get a channel',
    route: 'GET /notifications/{channel_id}',
    access: can.read(channel),
    graphql: 'channel',
  })
    .input(ById)
    .output(Channel)
    .query(async ({ ctx, input }) => toChannel(ctx, await load(ctx, input.channel_id))),

  update: procedure({
    tag,
    summary: 'Change a channel',
    description:
      'Fields that are left out stay, in config too, where null removes one. A new destination needs the secrets again.',
    route: 'PUT /notifications/{channel_id}',
    access: can.write(channel),
  })
    .input(ChannelInput.partial().extend(ById.shape))
    .output(Channel)
    .mutation(({ ctx, input: { channel_id, name, enabled, ...change } }) =>
      ctx.services.db.transaction(async (tx) => {
        const before = await one(tx, 'select * from channels where id = $1 for update', [channel_id]);
        const type = change.type ?? before.type;
        const sameType = type === before.type;
        const stored = sameType ? openConfig(ctx.services, before) : null;
        const config =
          sameType && !change.config ? before.config : sealed(ctx, type, stored, change.config ?? {});
        const row = await one(
          tx,
          'update channels set name = $2, enabled = $3, type = $4, config = $5, updated_at = $6 where id = $1 returning *',
          [channel_id, name ?? before.name, enabled ?? before.enabled, type, config, nowOf(ctx)],
        );
        return toChannel(ctx, row);
      }),
    ),

  delete: procedure({
    tag,
    summary: 'Delete a channel',
    route: 'DELETE /notifications/{channel_id}',
    access: can.write(channel),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await one(ctx.services.db, 'delete from channels where id = $1 returning *', [input.channel_id]);
      return { message: 'The channel was deleted.' };
    }),

  toggle: procedure({
    tag,
    summary: 'Turn a channel on or off',
    description: 'Flips it, unless `enabled` is given.',
    route: 'POST /notifications/{channel_id}/toggle',
    access: can.write(channel),
  })
    .input(ById.extend({ enabled: z.boolean().optional() }))
    .output(Channel)
    .mutation(async ({ ctx, input }) => {
      const row = await one(
        ctx.services.db,
        'update channels set enabled = coalesce($2, not enabled), updated_at = $3 where id = $1 returning *',
        [input.channel_id, input.enabled ?? null, nowOf(ctx)],
      );
      return toChannel(ctx, row);
    }),

  test: procedure({
    tag,
    summary: 'Send a test message',
    description: 'One attempt, at once, even in quiet hours or when the channel is off.',
    route: 'POST /notifications/{channel_id}/test',
    access: can.write(channel),
    scarce: true,
  })
    .input(ById)
    .output(TestResult)
    .mutation(async ({ ctx, input }) => {
      const row = await load(ctx, input.channel_id);
      try {
        await send(ctx.services, row, {
          deliveryId: randomUUID(),
          title: 'Voltrail test',
          text: `The channel "${row.name}" works.`,
          severity: 'info',
          event: 'test',
          data: { channel_id: row.id },
        });
        return { success: true, message: 'The test message was sent.' };
      } catch (error) {
        if (error instanceof DeliveryFailure) return { success: false, message: error.message };
        throw error;
      }
    }),

  preferences: procedure({
    tag,
    summary: 'Get what a channel receives',
    route: 'GET /notifications/{channel_id}/preferences',
    access: can.read(channel),
  })
    .input(ById)
    .output(Preferences)
    .query(async ({ ctx, input }) => preferencesOf(await load(ctx, input.channel_id))),

  setPreferences: procedure({
    tag,
    summary: 'Choose what a channel receives',
    route: 'PUT /notifications/{channel_id}/preferences',
    access: can.write(channel),
  })
    .input(PreferencesInput.extend(ById.shape))
    .output(Preferences)
    .mutation(async ({ ctx, input: { channel_id, ...change } }) => {
      const row = await one(
        ctx.services.db,
        'update channels set preferences = preferences || $2::jsonb, updated_at = $3 where id = $1 returning *',
        [channel_id, JSON.stringify(change), nowOf(ctx)],
      );
      return preferencesOf(row);
    }),
});
