import { LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  referredBy,
} from '../../../platform/procedure/index.js';
import { BackupConfigEntity } from '../entities.js';
import type { BackupNeeds, Needs } from '../needs.js';
import { configNotFound } from './errors.js';
import { type ConfigRow, queueRun, toRun } from './runs.js';
import { BackupConfig, BackupRun, ConfigFields } from './schema.js';
import { storageOf } from './storage.js';

const reading = procedureWith({ tag: 'Backup', access: can.administer('read') });
const changing = procedureWith({
  tag: 'Backup',
  access: can.administer('write'),
  audited: ['config_id', ...Object.keys(ConfigFields.shape)],
});
const ById = z.object({ config_id: Id });

const toConfig = (row: ConfigRow): BackupConfig => ({ ...row, schedule: row.cron });

function findConfig(db: Sql, id: number, lockMode?: LockMode.PESSIMISTIC_WRITE): Promise<ConfigRow> {
  return db.em().findOneOrFail(BackupConfigEntity, id, { lockMode, failHandler: () => configNotFound() });
}

export const backupConfigsRouter = (needs: BackupNeeds & Needs<'settings'>): Procedures => ({
  list: reading({
    summary: 'List backup schedules',
    route: 'GET /backup/configs',
    relations: [referredBy('config_id', 'BackupRun')],
  })
    .output(z.array(BackupConfig))
    .query(async () =>
      (await needs.db.em().findAll(BackupConfigEntity, { orderBy: { id: 'asc' } })).map(toConfig),
    ),

  create: changing({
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
    .mutation(async ({ ctx, input: { schedule: cron, ...fields } }) => {
      const { db, config, clock, settings } = needs;
      storageOf(config, fields.storage_type);
      const timezone = await settings.timezoneOf(ctx.caller.userId);
      const timing = { cron, owner_id: ctx.caller.userId, timezone };
      const next_run_at = nextRunAt(fields.enabled ? cron : null, timezone, clock.now());
      const created_at = formatTimestamp(clock.now());
      return toConfig(await db.insert(BackupConfigEntity, { ...fields, ...timing, next_run_at, created_at }));
    }),

  get: reading({
    summary: 'Get a backup schedule',
    route: 'GET /backup/configs/{config_id}',
    errors: [404],
    graphql: 'backupConfig',
  })
    .input(ById)
    .output(BackupConfig)
    .query(async ({ input }) => toConfig(await findConfig(needs.db, input.config_id))),

  update: changing({
    summary: 'Change a backup schedule',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /backup/configs/{config_id}',
    errors: [404, 409],
  })
    .input(ConfigFields.partial().extend(ById.shape))
    .output(BackupConfig)
    .mutation(async ({ ctx: { caller }, input: { config_id: id, schedule, ...fields } }) => {
      const { db, config, clock, settings } = needs;
      if (fields.storage_type) storageOf(config, fields.storage_type);
      // Whoever gives the cron expression means it in their own zone, which the schedule follows from then on.
      const zone = { owner_id: caller.userId, timezone: await settings.timezoneOf(caller.userId) };
      const changes = { ...defined(fields), ...(schedule && { cron: schedule, ...zone }) };
      return db.transaction(async (tx) => {
        const old = await findConfig(tx, id, LockMode.PESSIMISTIC_WRITE);
        const { cron, timezone, enabled } = { ...old, ...changes };
        // A run that is due must survive a change of name.
        const same = cron === old.cron && timezone === old.timezone && enabled === old.enabled;
        const next_run_at = same ? old.next_run_at : nextRunAt(enabled ? cron : null, timezone, clock.now());
        const [changed = old] = await tx.update(BackupConfigEntity, { id }, { ...changes, next_run_at });
        return toConfig(changed);
      });
    }),

  delete: changing({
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

  trigger: changing({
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
