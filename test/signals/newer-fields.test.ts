import { expect, onTestFinished, test } from 'vitest';
import { toMicros } from '../../src/domain/time.js';
import { listMigrations } from '../../src/platform/database/migrations.sql.js';
import { startApp } from '../support/app.js';

test('readings that were stored in kWh are moved from the names that now promise Wh', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const { db, intake } = app.services;
  const reading = { vin: '5YJ3E1EA7KF000001', ts: toMicros('2026-03-02T08:00:00Z'), value: 74.5 };
  const fields = ['263', 'BrickSocMinPercent', 'NominalFullPackEnergyKwh'];
  await intake.append(
    fields.map((field) => ({ ...reading, field })),
    'poll',
  );

  const migration = listMigrations().find(({ file }) => file.endsWith('_newer_fields.sql'));
  for (const statement of migration.sql().trim().split(/;$/m).filter(Boolean)) await db.query(statement);
  expect(await db.query('select field, number from signals order by field')).toEqual([
    { field: '263', number: 74.5 },
    { field: 'BrickSocMinPercent', number: 74.5 },
    { field: 'NominalFullPackEnergyKwh.as_sent', number: 74.5 },
  ]);
});
