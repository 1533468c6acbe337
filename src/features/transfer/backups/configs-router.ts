import { z } from 'zod';
import { can, Id, Message, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { BackupConfigEntity } from '../entities.js';
import type { BackupNeeds, Needs } from '../needs.js';
import { changeConfig, createConfig, findConfig, toConfig } from './configs.js';
import { configNotFound } from './errors.js';
import { queueRun, toRun } from './runs.js';
import { BackupConfig, BackupRun, ConfigFields } from './schema.js';

const reading = { tag: 'Backup', access: can.administer('read') };
const changing = {
  tag: 'Backup',
  access: can.administer('write'),
  audited: ['config_id', ...Object.keys(ConfigFields.shape)],
};
const ById = z.object({ config_id: Id });

export const backupConfigsRouter = (needs: BackupNeeds & Needs<'settings'>): Procedures => ({
  list: procedure({ ...reading, summary: 'List backup schedules', route: 'GET /backup/configs' })
    .output(z.array(BackupConfig))
    .query(async () =>
      (await needs.db.em().findAll(BackupConfigEntity, { orderBy: { id: 'asc' } })).map(toConfig),
    ),

  create: procedure({
    ...changing,
    summary: 'Create a backup schedule',
    route: 'POST /backup/configs',
    status: 201,
    errors: [409],
  })
    .input(
      ConfigFields.extend({
        retention_days: ConfigFields.shape.retention_days.default(30),
        storage_type: ConfigFields.shape.storage_type.default('local'),
        enabled: ConfigFields.shape.enabled.default(true),
      }),
    )
    .output(BackupConfig)
    .mutation(async ({ ctx, input }) => toConfig(await createConfig(needs, ctx.caller.userId, input))),

  get: procedure({
    ...reading,
    summary: 'Get a backup schedule',
    route: 'GET /backup/configs/{config_id}',
    errors: [404],
    graphql: 'backupConfig',
  })
    .input(ById)
    .output(BackupConfig)
    .query(async ({ input }) => toConfig(await findConfig(needs.db, input.config_id))),

  update: procedure({
    ...changing,
    summary: 'Change a backup schedule',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /backup/configs/{config_id}',
    errors: [404, 409],
  })
    .input(ConfigFields.partial().extend(ById.shape))
    .output(BackupConfig)
    .mutation(async ({ ctx, input: { config_id, ...changes } }) =>
      toConfig(await changeConfig(needs, ctx.caller.userId, config_id, changes)),
    ),

  delete: procedure({
    ...changing,
    summary: 'Delete a backup schedule',
    description: 'Its backups stay until they are deleted one by one.',
    route: 'DELETE /backup/configs/{config_id}',
    errors: [404],
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ input }) => {
      if ((await needs.db.em().nativeDelete(BackupConfigEntity, input.config_id)) === 0)
        throw configNotFound();
      return { message: 'The backup schedule was deleted.' };
    }),

  trigger: procedure({
    ...changing,
    summary: 'Run a backup schedule now',
    route: 'POST /backup/configs/{config_id}/trigger',
    status: 202,
    errors: [404],
  })
    .input(ById)
    .output(BackupRun)
    .mutation(async ({ input }) =>
      toRun(await queueRun(needs, 'manual', await findConfig(needs.db, input.config_id))),
    ),
});
