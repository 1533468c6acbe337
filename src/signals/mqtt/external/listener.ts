import mqtt from 'mqtt';
import { messageOf } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';
import type { Hear } from '../link.js';

const RECONNECT_MS = 5_000;

/**
 * Hears what is published from now on, on one of the replicas. It has a connection of its own, with no session:
 * nothing queues up for it, and a broker that refuses the topic still passes on the telemetry.
 * Resolves after the first attempt, with the way to stop.
 */
export async function listenAt(
  { config, log, installId }: Pick<Platform, 'config' | 'log' | 'installId'>,
  url: string,
  filter: string,
  hear: Hear,
): Promise<() => void> {
  const client = mqtt.connect(url, {
    username: config.MQTT_USERNAME,
    password: config.MQTT_PASSWORD,
    protocolVersion: 5,
    resubscribe: false,
    reconnectPeriod: RECONNECT_MS,
    reconnectOnConnackError: true,
    connectTimeout: RECONNECT_MS,
    keepalive: 15,
  });
  client.on('error', (error) => log.debug(`Cannot listen to ${filter}: ${messageOf(error)}`));
  client.on('message', (topic, payload, { retain }) => {
    if (!retain) hear(topic, payload);
  });
  await new Promise<void>((resolve) => {
    client.on('close', resolve);
    client.on('connect', () => {
      void client
        .subscribeAsync(`$share/voltrail-${installId}-live/${filter}`)
        .catch((error) => log.warn(`Cannot listen to ${filter}: ${messageOf(error)}`))
        .then(() => resolve());
    });
  });
  return () => void client.end(true);
}
