import { z } from 'zod';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { can, Id, Message, procedure, router } from '../../../platform/procedure/index.js';
import { configNotFound } from './errors.js';
import { wakeBackups } from './runner.js';
import { queueRun } from './runs.js';
import { BackupConfig, BackupRun, type ConfigRow, configFields, toRun } from './schema.js';
import { storageOf } from './storage.js';

const reading = { tag: 'Backup', access: can.administer('read') };
const changing = {
  tag: 'Backup',
  access: can.administer('write'),
  audited: ['config_id', ...Object.keys(configFields)],
};
const ById = z.object({ config_id: Id });

async function oneConfig(db: Sql, sql: string, values: unknown[]): Promise<ConfigRow> {
  const [row] = await db.query<ConfigRow>(sql, values);
  if (!row) throw configNotFound();
  return row;
}

const BY_ID = 'select * from backup_configs where id = $1';

export const backupConfigsRouter = router({
  list: procedure({ ...reading, summary: 'List backup schedules', route: 'GET /backup/configs' })
    .output(z.array(BackupConfig))
    .query(({ ctx }) => ctx.services.db.query<ConfigRow>('select * from backup_configs order by id')),

  create: procedure({
    ...changing,
    summary: 'Create a backup schedule',
    route: 'POST /backup/configs',
    status: 201,
    errors: [409],
  })
    .input(
      z.object({
        ...configFields,
        retention_days: configFields.retention_days.default(30),
        storage_type: configFields.storage_type.default('local'),
        enabled: configFields.enabled.default(true),
      }),
    )
    .output(BackupConfig)
    .mutation(async ({ ctx, input }) => {
      const { db, config, clock, settings } = ctx.services;
      storageOf(config, input.storage_type);
      const { timezone } = await settings.of(ctx.caller.userId);
      const { name, schedule, retention_days, storage_type, enabled } = input;
      const now = clock.now();
      const next = input.enabled ? nextRunAt(input.schedule, timezone, now) : null;
      return oneConfig(
        db,
        `insert into backup_configs (name, schedule, timezone, retention_days, storage_type, enabled, next_run_at, created_at)
         values ($1, $2, $3, $4, $5, $6, $7, $8) returning *`,
        [name, schedule, timezone, retention_days, storage_type, enabled, next, formatTimestamp(now)],
      );
    }),

  get: procedure({
    ...reading,
    summary: 'Get a backup schedule',
    route: 'GET /backup/configs/{config_id}',
    errors: [404],
    graphql: 'backupConfig',
  })
    .input(ById)
    .output(BackupConfig)
    .query(({ ctx, input }) => oneConfig(ctx.services.db, BY_ID, [input.config_id])),

  update: procedure({
    ...changing,
    summary: 'Change a backup schedule',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /backup/configs/{config_id}',
    errors: [404, 409],
  })
    .input(z.object(configFields).partial().extend(ById.shape))
    .output(BackupConfig)
    .mutation(async ({ ctx, input }) => {
      const { db, config, clock, settings } = ctx.services;
      if (input.storage_type) storageOf(config, input.storage_type);
      const own = await settings.of(ctx.caller.userId);
      return db.transaction(async (tx) => {
        const old = await oneConfig(tx, `${BY_ID} for update`, [input.config_id]);
        const { name, retention_days, storage_type, schedule = old.schedule, enabled = old.enabled } = input;
        const timezone = input.schedule ? own.timezone : old.timezone;
        // A run that is due must survive a change of name.
        const same = schedule === old.schedule && timezone === old.timezone && enabled === old.enabled;
        const next = same ? old.next_run_at : nextRunAt(enabled ? schedule : null, timezone, clock.now());
        return oneConfig(
          tx,
          `update backup_configs set name = coalesce($2, name), retention_days = coalesce($3, retention_days),
             storage_type = coalesce($4, storage_type), schedule = $5, timezone = $6, enabled = $7, next_run_at = $8
           where id = $1 returning *`,
          [old.id, name, retention_days, storage_type, schedule, timezone, enabled, next],
        );
      });
    }),

  delete: procedure({
    ...changing,
    summary: 'Delete a backup schedule',
    description: 'Its backups stay until they are deleted one by one.',
    route: 'DELETE /backup/configs/{config_id}',
    errors: [404],
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await oneConfig(ctx.services.db, 'delete from backup_configs where id = $1 returning *', [
        input.config_id,
      ]);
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
    .mutation(async ({ ctx: { services }, input }) => {
      const run = await queueRun(services, 'manual', await oneConfig(services.db, BY_ID, [input.config_id]));
      wakeBackups(services);
      return toRun(run);
    }),
});
