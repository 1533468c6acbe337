import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAsync } from 'mqtt';
import { restClient } from '../../support/app.js';

const LATENCY_SAMPLES = 11;

/** Most watch fields that change every second, and none fires. */
export const RULES = [
  { type: 'battery_low', threshold: 10 },
  { type: 'battery_low', threshold: 20 },
  { type: 'speed_limit', threshold: 40 },
  { type: 'speed_limit', threshold: 50 },
  { type: 'geofence_enter' },
  { type: 'geofence_exit' },
  { type: 'sentry_mode' },
  { type: 'drive_ended' },
  { type: 'charge_complete' },
  { type: 'tire_pressure_low', threshold: 200_000 },
];

type Api = ReturnType<typeof restClient>;

async function create(api: Api, path: string, body: object) {
  const reply = await api.post(path, body);
  if (reply.status !== 201) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
  return reply.body.id;
}

export async function addRules(url: string) {
  const api = restClient(() => url);
  const vehicle_ids = (await api.get('/vehicles')).body.map(({ id }: { id: number }) => id);
  const group_id = await create(api, '/groups', { name: 'All', vehicle_ids });
  await create(api, '/geofences', { name: 'Far', latitude: 10, longitude: 10, radius: 100 });
  for (const rule of RULES)
    await create(api, '/alerts/rules', { name: rule.type, threshold: 0, group_id, ...rule });
}

/** Milliseconds from publishing a signal until the webhook has its alert, on the otherwise idle fleet. */
export async function webhookDelays(serverUrl: string, mqttUrl: string, base: string) {
  const api = restClient(() => serverUrl);
  const receiver = createServer((_request, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await create(api, '/notifications', { name: 'Bench', type: 'webhook', config: { url } });
  const client = await connectAsync(mqttUrl);
  const times: number[] = [];
  for (const { vin } of (await api.get(`/vehicles?limit=${LATENCY_SAMPLES}`)).body) {
    const began = performance.now();
    const arrived = once(receiver, 'request', { signal: AbortSignal.timeout(30_000) });
    client.publish(`${base}/${vin}/v/Soc`, JSON.stringify({ value: 17, ts: new Date().toISOString() }), {
      qos: 1,
    });
    await arrived;
    times.push(performance.now() - began);
    await sleep(150);
  }
  await client.endAsync();
  receiver.close().closeAllConnections();
  return times;
}
