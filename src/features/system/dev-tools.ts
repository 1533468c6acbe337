import { z } from 'zod';
import { messageOf } from '../../domain/errors.js';
import { type Config, ConfigSchema } from '../../platform/config/schema.js';
import { listMigrations, measureTables, readSchemaState } from '../../platform/database/index.js';
import { can, type Procedures, procedureWith } from '../../platform/procedure/index.js';
import type { Needs } from './needs.js';

const procedure = procedureWith({ tag: 'Dev Tools', access: can.administer('read') });

const TableStats = z
  .object({
    name: z.string(),
    size_bytes: z.int().describe('With indexes'),
    estimated_rows: z.int().nullable().describe("The planner's estimate. Null until the table is analysed"),
  })
  .meta({ id: 'TableStats', description: 'The size of one table of the database' });

export const devToolsRouter = ({ config, db, mqtt }: Needs<'config' | 'db' | 'mqtt'>): Procedures => ({
  dbStats: procedure({
    summary: 'Get the size of each table',
    route: 'GET /dev-tools/db-stats',
    aliases: ['GET /devtools/db-stats'],
  })
    .output(
      z
        .object({ embedded: z.boolean(), size_bytes: z.int(), tables: z.array(TableStats) })
        .meta({ id: 'DatabaseStats', description: 'The size of the database and its tables' }),
    )
    .query(async () => {
      const tables = await measureTables(db);
      return {
        embedded: db.embedded,
        size_bytes: tables.reduce((sum, table) => sum + table.size_bytes, 0),
        tables,
      };
    }),

  migrationStatus: procedure({
    summary: 'List the migrations',
    route: 'GET /dev-tools/migration-status',
    aliases: ['GET /devtools/migration-status'],
  })
    .output(
      z
        .object({
          version: z.int32(),
          dirty: z.boolean(),
          migrations: z.array(
            z.object({ version: z.int32(), file: z.string(), applied: z.boolean() }).meta({
              id: 'Migration',
              description: "One step of the database's schema, and whether it was applied",
            }),
          ),
        })
        .meta({ id: 'MigrationStatus', description: "The version of the database's schema, and its steps" }),
    )
    .query(async () => {
      const state = await readSchemaState(db);
      return {
        ...state,
        migrations: listMigrations().map(({ version, file }) => ({
          version,
          file,
          applied: version <= state.version,
        })),
      };
    }),

  mqttTest: procedure({
    access: can.administer('write'),
    summary: 'Publish a test message, and wait for the broker to take it',
    route: 'POST /dev-tools/mqtt-test',
    aliases: ['POST /devtools/mqtt-test'],
  })
    .output(
      z
        .object({ ok: z.boolean(), topic: z.string(), error: z.string().nullable() })
        .meta({ id: 'MqttTest', description: 'Whether a test message passed through the MQTT broker' }),
    )
    .mutation(async () => {
      const topic = `${config.FLEET_TELEMETRY_TOPIC_BASE}/test`;
      try {
        await mqtt.check();
        await mqtt.publish(topic, 'test');
        return { ok: true, topic, error: null };
      } catch (error) {
        return { ok: false, topic, error: messageOf(error) };
      }
    }),

  envCheck: procedure({
    summary: 'See which settings have a value, without the values',
    route: 'GET /dev-tools/env-check',
    aliases: ['GET /devtools/env-check'],
  })
    .output(
      z.array(
        z.object({ name: z.string(), set: z.boolean().describe('A default counts') }).meta({
          id: 'SettingPresence',
          description: 'Whether a setting of the server is set. Its value is never shown',
        }),
      ),
    )
    .query(() =>
      (Object.keys(ConfigSchema.shape) as (keyof Config)[]).map((name) => {
        const value = config[name];
        return { name, set: Array.isArray(value) ? value.length > 0 : value !== undefined };
      }),
    ),
});
