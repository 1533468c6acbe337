import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src/platform/clock.js';
import { SimulatedCar } from '../../src/simulator/car/index.js';
import { HEADER, succeeds } from '../api/access/household.js';
import { startApp, type TestApp } from '../support/app.js';
import { startHttpReceiver } from '../support/receivers.js';
import { type LinkedApp, startLinkedApp } from '../support/tesla.js';

const VINS = [1, 2, 3, 4, 5, 6].map((n) => `5YJ3E1EA7PF00000${n}`);
const PATIENCE = 20_000;
let linked: LinkedApp;
let second: TestApp;
const alice = (turn: number) => (turn % 2 ? second : linked.app).as('alice');
const addPlace = (name: string, turn: number) =>
  succeeds(alice(turn).post('/geofences', { name, latitude: 1, longitude: 1, radius: 50 }));

beforeAll(async () => {
  const now = systemClock.now();
  const cars = VINS.map((vin) => new SimulatedCar({ vin, name: 'Car', seed: 1, now, routine: 'idle' }));
  const env = { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0', RATE_LIMIT_COMMANDS_PER_MIN: '4' };
  linked = await startLinkedApp({ cars, env });
  second = await startApp({ env: linked.app.env });
});
afterAll(async () => {
  await second?.stop();
  await linked?.stop();
});

/** The name in a stream's next event, and that event's id. */
async function nextPlace(app: TestApp, lastId: string, meanwhile?: () => Promise<unknown>) {
  const headers = { [HEADER]: 'alice', 'last-event-id': lastId };
  const { body } = await fetch(`${app.url}/api/v1/changes/stream?types=geofence`, { headers });
  await meanwhile?.();
  let text = '';
  for await (const chunk of (body as ReadableStream).pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const [, id, data] = /^id: (.+)\ndata: (.+)\n\n/m.exec(text) ?? [];
    if (data) return { id, name: JSON.parse(data).record.name };
  }
  throw new Error(`The stream ended: ${text}`);
}

test("a stream hears of the other replica's changes, and resumes there from an event's id", async () => {
  const live = await nextPlace(linked.app, 'now', () => addPlace('Live', 1));
  await addPlace('Missed', 0);
  expect([live.name, (await nextPlace(second, live.id)).name]).toEqual(['Live', 'Missed']);
});

test('two replicas send a webhook each change once', async () => {
  const receiver = await startHttpReceiver();
  onTestFinished(() => receiver.close());
  await succeeds(alice(0).post('/webhooks', { url: receiver.url, event_types: ['geofence.updated'] }));
  const names = Array.from({ length: 10 }, (_, index) => `Place ${index}`);
  await Promise.all(names.map(addPlace));
  const heard = () => receiver.received.map(({ json }) => json.data.record.name).sort();
  await vi.waitFor(() => expect(heard()).toEqual(names), PATIENCE);
});

test('two replicas start one job for one key, and share its pace', async () => {
  const order = { vehicle_ids: VINS, command: 'flash_lights', wake: true, idempotency_key: 'once' };
  const [job, twin] = await Promise.all(
    [0, 1].map((turn) => succeeds(alice(turn).post('/command-jobs', order))),
  );
  expect(twin.id).toBe(job.id);
  await vi.waitFor(async () => {
    const { counts } = await succeeds(alice(1).get(`/command-jobs/${job.id}`));
    expect(counts).toMatchObject({ succeeded: 4, pending: 2 });
  }, PATIENCE);
  expect(linked.sim.requests.filter(({ path }) => path.includes('/command/'))).toHaveLength(4);
});
