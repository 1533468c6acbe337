import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openStorage } from '../../../src/cli/storage.js';
import { Teardown } from '../../../src/cli/teardown.js';
import { ownTables } from '../../../src/platform/backup/catalog.sql.js';
import { inspectBackup } from '../../../src/platform/backup/index.js';
import { dropOwnObjects } from '../../../src/platform/backup/replace.sql.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import {
  type Database,
  listMigrations,
  migrateWithin,
  readSchemaState,
} from '../../../src/platform/database/index.js';
import { TAKEN_OVER } from '../../../src/platform/leases.sql.js';
import { createLogger } from '../../../src/platform/logger.js';
import { startApp } from '../../support/app.js';
import { createEmbeddedEnvironment } from '../../support/environment.js';
import { runVoltrail } from '../../support/process.js';

const { env: own, dispose } = await createEmbeddedEnvironment();
const env = { ...own, DATABASE_URL: '', REDIS_URL: '', MQTT_URL: '' };
afterAll(dispose);
const backups = join(String(own.DATA_DIR), 'backups');
const newest = listMigrations().length;
const VIN = '5YJ3E1EA7KF000005';

async function withDatabase<Result>(work: (db: Database) => Promise<Result>): Promise<Result> {
  const config = parseConfig(env);
  const teardown = new Teardown();
  const { db } = await openStorage(config, createLogger(config, process.stderr), teardown);
  return work(db).finally(() => teardown.run());
}

test('a schema-5 folder is backed up, and only then migrated; that backup restores when nothing starts', async () => {
  await withDatabase((db) =>
    db.transaction(async (tx) => {
      await dropOwnObjects(tx, await ownTables(tx, newest), newest);
      await migrateWithin(tx, 5);
      await tx.query('insert into vehicles (vin) values ($1)', [VIN]);
    }),
  );
  await writeFile(backups, 'in the way of the folder');
  await expect(startApp({ env })).rejects.toThrow('was not migrated, because it could not be backed up');
  await rm(backups);

  const app = await startApp({ env });
  const saved = join(backups, ...(await readdir(backups)));
  try {
    expect(await inspectBackup(saved)).toMatchObject({
      schema_version: 5,
      tables: expect.arrayContaining([{ name: 'vehicles', rows: 1 }]),
    });
    expect((await readSchemaState(app.services.db)).version).toBe(newest);
    const throughServer = await runVoltrail(own, ['restore', saved]);
    expect(throughServer).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
    await app.services.db.query(`delete from vehicles; update schema_migrations set dirty = true;
      insert into channels (owner_id, name, type, config) values (1, 'lost', 'webhook', 'aes1:lost')`);
  } finally {
    await app.stop();
  }

  expect(await runVoltrail(own, ['restore', saved, '--force'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Restored'),
  });
  expect(
    await withDatabase((db) => db.query('select vin, version, dirty from vehicles, schema_migrations')),
  ).toEqual([{ vin: VIN, version: newest, dirty: false }]);

  // A start ends the leases of an embedded database, but the MQTT link must still learn of a take-over.
  expect(await runVoltrail(own, ['restore', saved, '--force', '--take-over'])).toMatchObject({ code: 0 });
  const heir = await startApp({ env });
  const note = heir.services.db.query('select holder from leases where name = $1', [TAKEN_OVER]);
  expect(await note.finally(() => heir.stop())).toEqual([{ holder: heir.services.installId }]);
});
