import mqtt from 'mqtt';
import { MILLISECOND, toMicros } from '../../../src/domain/time.js';
import type { VoltrailProcess } from '../../support/process.js';
import { openStream } from '../serving/client.js';

export interface Car {
  id: number;
  vin: string;
}

export interface Audience {
  /** For each message so far, the milliseconds from its stamp to its arrival. */
  delays: number[];
  leave(): Promise<unknown>;
}

function delayOf(json: string): number {
  return performance.timeOrigin + performance.now() - toMicros(JSON.parse(json).ts) / MILLISECOND;
}

/** A connection for each car, at QoS 0, since an event stream has no acknowledgements either. */
export async function listenToBroker(url: string, base: string, cars: Car[]): Promise<Audience> {
  const delays: number[] = [];
  const clients: mqtt.MqttClient[] = [];
  for (const { vin } of cars) {
    const client = await mqtt.connectAsync(url, { reconnectPeriod: 0 }, false);
    client.on('message', (_topic, payload) => delays.push(delayOf(payload.toString())));
    await client.subscribeAsync(`${base}/${vin}/v/+`);
    clients.push(client);
  }
  return { delays, leave: () => Promise.all(clients.map((client) => client.endAsync())) };
}

export async function listenToVoltrail(server: VoltrailProcess, cars: Car[]): Promise<Audience> {
  const delays: number[] = [];
  const streams = await Promise.all(
    cars.map(({ id }) => openStream(server, `/events/signals?vehicle_id=${id}`)),
  );
  for (const stream of streams) {
    let rest = '';
    stream.setEncoding('utf8').on('data', (text) => {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) if (line.startsWith('data: ')) delays.push(delayOf(line.slice(6)));
    });
  }
  return { delays, leave: async () => streams.map((stream) => stream.destroy()) };
}
