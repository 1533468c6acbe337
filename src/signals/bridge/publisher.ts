import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, type MqttClient } from 'mqtt';
import type { Logger } from 'pino';
import { messageOf } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import { withoutCredentials } from '../../platform/config/index.js';
import type { Message } from './segment.js';
import type { Spool } from './spool.js';

/** Messages in flight. The embedded broker acknowledges after its commit, so this also sizes its batches. */
const WINDOW = 1000;
/** MQTT 5's reason for acknowledging a message that the broker has thrown away. */
export const NO_SUBSCRIBERS = 0x10;
/** CONNACK's "unsupported protocol version", in MQTT 3.1.1 and in 5. */
const WRONG_VERSION: unknown[] = [0x01, 0x84];

interface PublisherOptions {
  url: string;
  username: string | undefined;
  password: string | undefined;
  spool: Spool;
  log: Logger;
  clock: Clock;
}

/** Empties the spool into the broker until the signal aborts, through any outage. Never rejects. */
export async function publishSpool(options: PublisherOptions, stop: AbortSignal): Promise<void> {
  const { spool, log, clock } = options;
  const broker = withoutCredentials(options.url);
  /** What is left of the oldest segment. It outlives a connection, so that only this is sent again. */
  let unacknowledged: Set<Message> | null = null;
  let reported: string | null = null;
  let version: 4 | 5 = 5;

  while (!stop.aborted) {
    const lost = new AbortController();
    const onStop = (): void => lost.abort();
    stop.addEventListener('abort', onStop);
    let client: MqttClient | undefined;
    try {
      client = openClient(options, version, lost);
      // The client is an event emitter with narrower types than `once` accepts.
      await once(client as unknown as NodeJS.EventEmitter, 'connect', { signal: lost.signal });
      log.info({ broker }, 'Bridge is connected to the broker');
      reported = null;
      for (;;) {
        const segment = await spool.oldest(lost.signal);
        unacknowledged ??= new Set(segment.messages);
        await publishAll(client, unacknowledged, lost.signal);
        await segment.remove();
        unacknowledged = null;
      }
    } catch (error) {
      const reason = lost.signal.aborted ? lost.signal.reason : error;
      // An older Voltrail's broker speaks only 3.1.1. It stores before it acknowledges, so it needs no reasons.
      version = version === 5 && WRONG_VERSION.includes(reason?.code) ? 4 : 5;
      if (version === 4) continue;
      const cause = messageOf(reason);
      if (!stop.aborted && cause !== reported)
        log.warn({ broker, cause }, 'Cannot publish; records are spooled');
      reported = cause;
    } finally {
      stop.removeEventListener('abort', onStop);
      client?.end(true);
    }
    await clock.sleep(SECOND, stop);
  }
}

/** The spool is the only memory of what is unsent, so each connection gets a fresh client. */
function openClient(
  { url, username, password }: PublisherOptions,
  protocolVersion: 4 | 5,
  lost: AbortController,
): MqttClient {
  const client = connect(url, {
    clientId: `voltrail-bridge-${randomBytes(3).toString('hex')}`,
    protocolVersion,
    reconnectPeriod: 0,
    ...(username === undefined ? {} : { username, password }),
  });
  client.on('error', (error) => lost.abort(error));
  client.on('close', () => lost.abort(new Error('The broker closed the connection')));
  // Mosquitto forgets shared subscriptions when it restarts, and drops the stream until a replica is back.
  client.on('packetreceive', (packet) => {
    if (packet.cmd === 'puback' && packet.reasonCode === NO_SUBSCRIBERS)
      lost.abort(new Error('No Voltrail is subscribed at the broker'));
  });
  // Every publish that waits for a full socket adds a listener.
  client.stream.setMaxListeners(2 * WINDOW);
  return client;
}

/** Sends in order with a sliding window, and takes each message out of the set at its PUBACK. */
function publishAll(client: MqttClient, messages: Set<Message>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const unsent = messages.values();
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);

    const sendNext = (): void => {
      if (messages.size === 0) {
        signal.removeEventListener('abort', onAbort);
        resolve();
        return;
      }
      const { value: message } = unsent.next();
      if (!message || signal.aborted) return;
      client.publish(message.topic, message.payload, { qos: 1 }, (error) => {
        if (error) return reject(error);
        if (signal.aborted) return;
        messages.delete(message);
        sendNext();
      });
    };
    for (let slots = Math.min(WINDOW, messages.size || 1); slots > 0; slots--) sendNext();
  });
}
