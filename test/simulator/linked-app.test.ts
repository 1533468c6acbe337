import { expect, onTestFinished, test } from 'vitest';
import { SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';

test('the app links to the simulator and syncs its car, with no request refused', async () => {
  const { app, sim, stop } = await startLinkedApp();
  onTestFinished(stop);
  expect((await app.get('/auth/status')).body.authenticated).toBe(true);
  expect(await app.services.registry.idOf(SIMULATED_VIN)).toBeDefined();
  expect(sim.requests.filter(({ status }) => status !== 200 && status !== 302)).toEqual([]);
});
