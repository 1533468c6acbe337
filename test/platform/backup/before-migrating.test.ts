import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createServices } from '../../../src/cli/services.js';
import { openStorage } from '../../../src/cli/storage.js';
import { Teardown } from '../../../src/cli/teardown.js';
import { backupFolder, inspectBackup } from '../../../src/platform/backup/index.js';
import { systemClock } from '../../../src/platform/clock.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import { listMigrations, migrate, readSchemaState } from '../../../src/platform/database/index.js';

test('an embedded install migrates only after it has backed itself up', { timeout: 120_000 }, async () => {
  const config = parseConfig({ DATA_DIR: await mkdtemp(join(tmpdir(), 'voltrail-upgrade-')) });
  const [log, teardown] = [pino({ level: 'silent' }), new Teardown()];
  onTestFinished(async () => {
    await teardown.run();
    await rm(config.DATA_DIR, { recursive: true });
  });
  const { db } = await openStorage(config, log, teardown);
  const previous = listMigrations().length - 1;
  await migrate(db, listMigrations().slice(0, previous));
  await db.query("insert into vehicles (vin) values ('5YJ3E1EA7KF000001')");
  const start = () => createServices({ config, log, clock: systemClock }, db, teardown);

  const folder = backupFolder(config);
  await writeFile(folder, 'in the way');
  await expect(start()).rejects.toThrow('could not be backed up first');
  expect((await readSchemaState(db)).version).toBe(previous);

  await rm(folder);
  await start();
  expect((await readSchemaState(db)).version).toBe(previous + 1);
  const files = await readdir(folder);
  expect(files).toEqual([expect.stringContaining(`before-migration-schema-${previous}-`)]);
  const { schema_version, tables } = await inspectBackup(join(folder, String(files[0])));
  expect(schema_version).toBe(previous);
  expect(tables).toContainEqual({ name: 'vehicles', rows: 1 });
});
