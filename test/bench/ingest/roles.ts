import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Aedes } from 'aedes';
import mqtt from 'mqtt';
import pg from 'pg';
import { playRole } from '../roles.js';
import { messages, type Stretch } from './fleet.js';

const PUBLISHER_WINDOW = 10_000;
/** The same as Voltrail's. */
const SUBSCRIBER_WINDOW = 10_000;

async function publisher(url: string) {
  const client = await mqtt.connectAsync(url, { reconnectPeriod: 0 }, false);
  client.stream.setMaxListeners(0);
  let prepared: [string, string][] = [];
  return {
    prepare(stretch: Stretch) {
      prepared = [...messages(stretch)];
    },
    /** Resolves when the broker has acknowledged every message. */
    async publish() {
      const queue = prepared.values();
      const sendInTurn = async () => {
        for (const [topic, payload] of queue) await client.publishAsync(topic, payload, { qos: 1 });
      };
      await Promise.all(Array.from({ length: PUBLISHER_WINDOW }, sendInTurn));
    },
  };
}

type Handler = (topic: string, payload: Buffer, done: () => void) => void;

async function subscriber(url: string, base: string, handle: Handler) {
  const properties = { receiveMaximum: SUBSCRIBER_WINDOW };
  const client = await mqtt.connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0, properties }, false);
  client.stream.setMaxListeners(0);
  let handled = 0;
  let goal = { count: 0, reached: () => {} };
  const done = () => {
    if (++handled === goal.count) goal.reached();
  };
  client.on('message', (topic, payload) => handle(topic, payload, done));
  await client.subscribeAsync(`${base}/+/v/+`, { qos: 1 });
  return {
    reach: (count: number) =>
      new Promise<void>((reached) => {
        goal = { count, reached };
        if (handled >= count) reached();
      }),
  };
}

/** The obvious program: a pool of 10, one insert per message, and acknowledgements that do not wait. */
async function inserter(url: string, base: string, connectionString: string) {
  const pool = new pg.Pool({ connectionString, max: 10 });
  await pool.query(
    'create table signals (vin text, field text, ts timestamptz, value jsonb, primary key (vin, field, ts))',
  );
  const text = 'insert into signals values ($1, $2, $3, $4) on conflict do nothing';
  return subscriber(url, base, (topic, payload, done) => {
    const [, vin, , field] = topic.split('/');
    const { value, ts } = JSON.parse(payload.toString());
    void pool.query({ name: 'insert', text, values: [vin, field, ts, JSON.stringify(value)] }).then(done);
  });
}

async function aedes() {
  const broker = await Aedes.createBroker();
  const server = createServer({ noDelay: true }, (socket) => broker.handle(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: () => `mqtt://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const ROLES = {
  publisher,
  inserter,
  aedes,
  idler: (url: string, base: string) => subscriber(url, base, (_topic, _payload, done) => done()),
};
export type Roles = typeof ROLES;

await playRole(ROLES);
