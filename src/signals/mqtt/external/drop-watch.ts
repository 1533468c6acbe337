import mqtt from 'mqtt';
import { Counter } from 'prom-client';
import { messageOf } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';

const DROPPED = '$SYS/broker/publish/messages/dropped';
const RECONNECT_MS = 10_000;

/**
 * Warns when the broker's count of dropped messages rises. It has a connection of its own: a full queue would
 * drop this news too, and some brokers hang up on a client that asks for $SYS. Returns the way to stop.
 */
export function watchDrops(
  { config, log, metrics }: Pick<Platform, 'config' | 'log' | 'metrics'>,
  url: string,
): () => void {
  const counter = new Counter({
    name: 'voltrail_mqtt_broker_dropped_total',
    help: 'Messages that the MQTT broker reports it dropped, for any of its clients.',
    registers: [metrics],
  });
  const client = mqtt.connect(url, {
    username: config.MQTT_USERNAME,
    password: config.MQTT_PASSWORD,
    protocolVersion: 5,
    resubscribe: false,
    reconnectPeriod: RECONNECT_MS,
  });
  const note = (error: unknown): void => log.debug(`Cannot watch the broker's drops: ${messageOf(error)}`);
  client.on('error', note);
  client.on('connect', () => void client.subscribeAsync(DROPPED).catch(note));

  let known = 0;
  client.on('message', (_topic, payload) => {
    const total = Number(payload.toString());
    if (!Number.isSafeInteger(total) || total < 0) return;
    // A broker that restarts counts from zero again.
    const dropped = total < known ? total : total - known;
    known = total;
    if (dropped === 0) return;
    counter.inc(dropped);
    log.warn(
      { dropped },
      `The MQTT broker has dropped ${total} messages since it started, so signals may be lost. ` +
        'In Mosquitto, set max_queued_messages and max_queued_bytes to 0.',
    );
  });
  return () => void client.end(true);
}
