import { expect, it, onTestFinished } from 'vitest';
import { startLinkedApp } from '../../../support/tesla.js';
import { billed } from '../../../support/usage.js';

it('logs and bills what the link sends, and nothing while suspended', async () => {
  const { app, stop } = await startLinkedApp();
  onTestFinished(stop);
  const { tesla } = app.services;
  const [{ id }] = (await app.get('/vehicles')).body;
  await tesla.wake(id, { wait: false });
  await app.post('/settings/suspend-api');
  await expect(tesla.wake(id, { wait: false })).rejects.toThrow(/suspended/i);
  expect(await billed(app.services, 'wake')).toEqual({ count: 1, usd: 0.02 });
  expect((await app.get('/api-logs')).body).toContainEqual(
    expect.objectContaining({ vehicle_id: id, billing: 'wake', status_code: 200 }),
  );
});
