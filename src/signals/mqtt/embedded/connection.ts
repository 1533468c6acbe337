import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Client } from 'aedes';
import type { IConnectPacket } from 'mqtt-packet';
import { DirectIntake, type Hub } from './direct-intake.js';
import { Mqtt5 } from './mqtt5.js';
import { MAX_PACKET_BYTES, PacketReader } from './packet-reader.js';

/** aedes reads again once its last read is acknowledged, so this sets the size of the batches that pass through it. */
const READ_AHEAD_BYTES = 256 * 1024;
const WRITE_BUFFER_BYTES = 256 * 1024;
/** A client that does not read its acknowledgements is not read either. */
const MAX_UNSENT_BYTES = 1024 * 1024;

/**
 * A client's socket as aedes sees it: packets are bounded, ordinary messages bypass it, and reading
 * stops while whatever comes next is full.
 */
export class Connection extends Duplex {
  /** Null for a client of MQTT 3. */
  mqtt5: Mqtt5 | null = null;
  private readonly direct: DirectIntake;
  private readonly reader: PacketReader;
  private cancelWait: (() => void) | null = null;

  constructor(
    private readonly socket: Socket,
    private readonly hub: Hub,
  ) {
    super({ readableHighWaterMark: READ_AHEAD_BYTES, writableHighWaterMark: WRITE_BUFFER_BYTES });
    const direct = new DirectIntake(hub, socket, () => this.regulate());
    this.direct = direct;
    const reader = new PacketReader(MAX_PACKET_BYTES, {
      take: direct.take.bind(direct),
      pass: (bytes) => this.push(bytes),
    });
    this.reader = reader;
    socket.on('data', (chunk: Buffer) => {
      try {
        reader.feed(chunk);
      } catch (error) {
        this.destroy(error as Error);
      }
      direct.keepAlive();
      this.regulate();
    });
    socket.on('drain', () => this.regulate());
    // What a client sent before it hung up is still to be read, so a failure only ends the input.
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.push(null));
  }

  /** Hands the connection to aedes. */
  serve(): void {
    const client = this.hub.broker.handle(this);
    this.direct.client = client;
    client.once('connected', () => this.regulate());
    this.once('close', () => this.hub.subscribers.delete(client));
  }

  /** Settles the protocol, before any message can bypass aedes. False if the client is refused. */
  greet(client: Client, connect: IConnectPacket): boolean {
    if (connect.protocolVersion !== 5) return true;
    this.reader.hasProperties = true;
    this.mqtt5 = new Mqtt5(client, this.socket, connect);
    return this.mqtt5.open();
  }

  override _read(): void {
    // The buffer shrinks only after this call.
    queueMicrotask(() => this.regulate());
  }

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    try {
      this.socket.write(this.mqtt5?.translate(bytes) ?? bytes, () => done());
    } catch (error) {
      done(error as Error);
    }
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.cancelWait?.();
    this.socket.destroy();
    done(error);
  }

  private regulate(): void {
    if (this.destroyed) return;
    const { socket, direct } = this;
    const { batcher } = this.hub;
    const unread = this.readableLength >= this.readableHighWaterMark;
    const unsent = socket.writableLength > MAX_UNSENT_BYTES;
    // A first message that came before aedes had finished the handshake could not bypass it.
    const greeting = direct.client?.connecting;
    if (batcher.full || direct.congested || greeting || unread || unsent) socket.pause();
    else socket.resume();
    if (!batcher.full) return;
    this.cancelWait ??= batcher.onRoom(() => {
      this.cancelWait = null;
      this.regulate();
    });
  }
}
