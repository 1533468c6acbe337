import { Socket } from 'node:net';
import mqtt, { type IDisconnectPacket, type IPublishPacket, type MqttClient } from 'mqtt';
import { messageOf } from '../../../domain/errors.js';
import { DAY, SECOND } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import { Acknowledger } from '../acknowledger.js';
import type { MqttBatcher } from '../batcher.js';

/** Unacknowledged messages that the broker may send: one batch in the database while the next arrives. */
const WINDOW = 10_000;
/** How long the broker keeps the backlog of an install that is switched off. */
const SESSION_EXPIRY = 30 * DAY;
const GOODBYE_TIMEOUT = 2 * SECOND;

/**
 * mqtt.js reads nothing more until `handleMessage` calls back, and sends PUBACK when it does. Calling back
 * with an error lets it read on and send nothing. That is undocumented: test/services pins it.
 */
const WITHOUT_PUBACK = new Error('Acknowledged after the commit');

export interface SessionOptions {
  url: string;
  clientId: string;
  /** Runs on every connect. When it fails, the connection is made anew. */
  prepare(client: MqttClient, sessionPresent: boolean): Promise<unknown>;
}

/** One persistent session at the broker. It reconnects by itself and feeds the batcher. */
export class Session {
  /** Why the session is not working. Null when it is. */
  fault: string | null = 'it did not answer in MQTT 5';
  /** Settles with the first attempt to connect. */
  readonly opened: Promise<void>;
  protected readonly client: MqttClient;
  private acknowledger: Acknowledger | null = null;
  private cancelWait: (() => void) | null = null;

  constructor(
    private readonly platform: Pick<Platform, 'config' | 'clock' | 'log'>,
    private readonly batcher: MqttBatcher,
    { url, clientId, prepare }: SessionOptions,
  ) {
    const { config, log } = platform;
    const client = mqtt.connect(url, {
      clientId,
      username: config.MQTT_USERNAME,
      password: config.MQTT_PASSWORD,
      protocolVersion: 5,
      clean: false,
      resubscribe: false,
      reconnectOnConnackError: true,
      connectTimeout: 10_000,
      // A stalled connection is given up after one and a half times this many seconds.
      keepalive: 6,
      properties: { sessionExpiryInterval: SESSION_EXPIRY / SECOND, receiveMaximum: WINDOW },
      // The default logger costs several calls per message even when it prints nothing.
      log: () => {},
    });
    this.client = client;
    client.handleMessage = (packet, readOn) => this.receive(packet, readOn);
    this.opened = new Promise((resolve, reject) => {
      const fail = (cause: string): void => {
        if (this.fault === null && !client.disconnecting)
          log.warn({ clientId }, `MQTT broker lost: ${cause}`);
        this.fault = cause;
        reject(new Error(cause));
      };
      client.on('error', (error) => fail(messageOf(error)));
      client.on('close', () => {
        this.cancelWait?.();
        fail(this.fault ?? 'the connection closed');
      });
      client.on('connect', ({ sessionPresent }) => {
        const { stream } = client;
        if (stream instanceof Socket) stream.setNoDelay(true);
        prepare(client, sessionPresent).then(
          () => {
            this.fault = null;
            resolve();
          },
          (error) => {
            fail(messageOf(error));
            stream.destroy();
          },
        );
      });
    });
    // Only the start waits for the first attempt. Later sessions just keep trying.
    this.opened.catch(() => {});
  }

  async publish(topic: string, payload: string | Buffer, retain = false): Promise<void> {
    if (!this.client.connected) throw new Error(`The MQTT broker is away: ${this.fault}`);
    await this.client.publishAsync(topic, payload, { qos: 1, retain });
  }

  /** Disconnects. The broker keeps the session and its queue, unless the properties say otherwise. */
  async close(properties?: IDisconnectPacket['properties']): Promise<void> {
    const { client } = this;
    const ended = new AbortController();
    await Promise.race([
      client.endAsync(!client.connected, { properties }),
      this.platform.clock.sleep(GOODBYE_TIMEOUT, ended.signal),
    ]);
    ended.abort();
    client.stream.destroy();
    // Fails the publishes that still wait for an answer.
    for (const id of Object.keys(client.outgoing)) client.removeOutgoingMessage(Number(id));
  }

  /** Called for each message that was taken; the result is called once it is stored. */
  protected track?(topic: string, payload: Buffer): () => void;

  private receive({ topic, payload, messageId }: IPublishPacket, readOn: (error?: Error) => void): void {
    const { stream } = this.client;
    if (this.acknowledger?.stream !== stream) this.acknowledger = new Acknowledger(stream);
    const { acknowledger } = this;
    const onStored = this.track?.(topic, payload as Buffer);
    this.batcher.take(topic, payload as Buffer, (stored) => {
      if (!stored) return;
      if (messageId !== undefined) acknowledger.acknowledge(messageId);
      onStored?.();
    });
    if (this.batcher.full) this.cancelWait = this.batcher.onRoom(() => readOn(WITHOUT_PUBACK));
    else readOn(WITHOUT_PUBACK);
  }
}
