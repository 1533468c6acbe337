import { createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Aedes, type AedesOptions, type Client } from 'aedes';
import { MAX_MESSAGE_BYTES } from '../../../domain/signals/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { MqttBatcher } from '../batcher.js';
import type { MqttLink } from '../link.js';
import { type Access, brokerAccess } from './access.js';
import { Connection } from './connection.js';
import { listen } from './listen.js';
import { MAX_UNFINISHED } from './mqtt5.js';

/** A subscriber that stops reading holds up every publisher, so it is dropped soon. */
const STALLED_CLIENT_MS = 5_000;

const connectionOf = (client: Client): Connection => client.conn as Connection;

function brokerOptions(access: Access, batcher: MqttBatcher, subscribers: Set<Client>): AedesOptions {
  return {
    drainTimeout: STALLED_CLIENT_MS,
    maxInflightInbound: MAX_UNFINISHED,
    preConnect: (client, packet, done) => {
      // aedes would queue the stream in memory, without limit, for a subscriber that never comes back.
      packet.clean = true;
      done(null, connectionOf(client).greet(client, packet));
    },
    authenticate: (_client, username, password, done) => done(null, access.admits(username, password)),
    // aedes sends PUBACK before it delivers, so this hook is the only place to wait for the commit.
    authorizePublish: (_client, packet, done) => {
      if (packet.topic.startsWith('$SYS/')) return done(new Error('The $SYS topics are reserved'));
      if (packet.payload.length > MAX_MESSAGE_BYTES) packet.retain = false;
      batcher.take(packet.topic, asBuffer(packet.payload), (stored) => {
        if (stored) done(null);
      });
    },
    authorizeSubscribe: (client, subscription, done) => {
      if (!client.closed) subscribers.add(client);
      done(null, subscription);
    },
    authorizeForward: (client, packet) => {
      // An oversize payload may have been cut, and no subscriber should get half a message.
      if (packet.payload.length > MAX_MESSAGE_BYTES) return null;
      // Only a retained message that answers a SUBSCRIBE has no broker's id.
      const unwanted = !packet.brokerId && connectionOf(client).mqtt5?.wantsRetained(packet.topic) === false;
      return unwanted ? null : packet;
    },
  };
}

const asBuffer = (payload: string | Buffer): Buffer =>
  typeof payload === 'string' ? Buffer.from(payload) : payload;

/** Runs aedes in this process. */
export async function startBroker(platform: Platform, batcher: MqttBatcher): Promise<MqttLink> {
  const { log } = platform;
  const access = brokerAccess(platform);
  const subscribers = new Set<Client>();
  const broker = await Aedes.createBroker(brokerOptions(access, batcher, subscribers));
  const closeBroker = (): Promise<void> => new Promise((resolve) => broker.close(resolve));
  const report = (client: { id: string | null }, error: Error): void => {
    // Only a refusal has an errorCode. The rest are clients that went away.
    if ('errorCode' in error) log.warn({ client: client.id }, `MQTT client refused: ${error.message}`);
    else log.debug({ client: client.id }, `MQTT client dropped: ${error.message}`);
  };
  broker.on('clientError', report).on('connectionError', report);

  const connections = new Set<Connection>();
  const server = createServer({ noDelay: true }, (socket) => {
    const connection = new Connection(socket, { broker, batcher, subscribers });
    connections.add(connection);
    connection.once('close', () => connections.delete(connection));
    connection.serve();
  });
  const url = await listen(platform, server, access.host).catch(async (error) => {
    await closeBroker();
    throw error;
  });
  server.on('error', (error) => log.error(`The MQTT broker cannot accept a client: ${error.message}`));

  const stopped = (): Error => new Error('The embedded MQTT broker has stopped');
  return {
    url,
    publish: (topic, body, { retain = false } = {}) =>
      new Promise((resolve, reject) => {
        const payload = asBuffer(body);
        // `broker.publish` skips the hook that ingests.
        batcher.take(topic, payload, (stored) => {
          if (!stored) return reject(stopped());
          broker.publish({ cmd: 'publish', topic, payload, qos: 1, retain, dup: false }, (error) =>
            error ? reject(error) : resolve(),
          );
        });
      }),
    // A subscription would send the whole stream through aedes.
    listen: async (_filter, hear) => void batcher.listeners.push(hear),
    check: async () => {
      if (!server.listening) throw stopped();
    },
    stop: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      await batcher.stop();
      // The last PUBACKs are corked until the next turn.
      await nextTurn();
      await closeBroker();
      for (const connection of connections) connection.destroy();
      await closed;
    },
  };
}
