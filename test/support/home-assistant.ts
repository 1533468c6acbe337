import { connectAsync, type IClientOptions } from 'mqtt';
import { expect } from 'vitest';
import { eventually } from '../e2e/support/api.js';
import type { TestApp } from './app.js';
import type { LinkedApp } from './tesla.js';

/** A client that finds its entities as Home Assistant does: by their discovery messages alone. */
export async function joinAsHomeAssistant(url: string, options: IClientOptions) {
  const client = await connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0, ...options });
  const latest = new Map<string, string>();
  client.on('error', () => {});
  client.on('message', (topic, payload) => {
    if (payload.length > 0) latest.set(topic, payload.toString());
    else latest.delete(topic);
  });
  await client.subscribeAsync(['homeassistant/#', 'voltrail/#']);

  const until = async (check: () => unknown) => {
    while (!check()) await new Promise((resolve) => client.once('message', resolve));
  };
  const shows = (topic: string, payload: string) => until(() => latest.get(topic) === payload);
  const discovered = (topic: string) => JSON.parse(latest.get(topic) ?? 'null');
  return {
    client,
    latest,
    until,
    shows,
    discovered,
    /** The discovery topics of the entities that take commands. */
    controls: () => [...latest].filter(([, text]) => text.includes('command_topic')).map(([topic]) => topic),
    /** An entity's configuration, once it is available. */
    async entity(component: string, vehicleId: number, name: string) {
      const topic = `homeassistant/${component}/voltrail_${vehicleId}/${name}/config`;
      await until(() => latest.get(discovered(topic)?.availability_topic) === 'online');
      return discovered(topic);
    },
    send: (topic: string, payload: string, retain = false) =>
      client.publishAsync(topic, payload, { qos: 1, retain }),
  };
}

export type HomeAssistant = Awaited<ReturnType<typeof joinAsHomeAssistant>>;

/** Tesla's names for the commands that reached it for this car. */
export const commandsTo = ({ sim }: LinkedApp, vin: string) =>
  sim.requests.flatMap(({ path }) => path.split(`${vin}/command/`).slice(1));

export const logs = (app: TestApp, text: string, times = 1) =>
  eventually(async () => expect(app.logLines.filter((line) => line.includes(text))).toHaveLength(times));
