import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { restoreInstall } from '../../../src/features/transfer/backups/restore.js';
import { startApp } from '../../support/app.js';

test('opens a backup of format 1, with its packed signals', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const path = fileURLToPath(new URL('../../fixtures/formats/backup-1.voltrail', import.meta.url));
  const { info, warnings } = await restoreInstall(app.services, path, { force: false });
  expect(warnings).toEqual([]);
  expect(info.tables.find(({ name }) => name === 'signal_chunks')?.rows).toBeGreaterThan(0);

  const { db, live, worker } = app.services;
  await worker.drain();
  expect(await db.query('select round(distance_m / 1000) as km from drives order by started_at')).toEqual([
    { km: 90 },
    { km: 9 },
  ]);
  expect(await db.query('select round(energy_added_wh / 1000) as kwh, charger_type from charges')).toEqual([
    { kwh: 38, charger_type: 'dc' },
  ]);
  expect(await db.query('select name from geofences')).toEqual([{ name: 'Café "Ø"' }]);
  const values = await live.of(await app.vehicleId('5YJ3E1EA7KF000002'));
  expect(values.get('Gear')?.value).toMatch(/P$/);
});
