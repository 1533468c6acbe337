import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Client } from 'aedes';
import {
  generate,
  type IConnackPacket,
  type IConnectPacket,
  type IPublishPacket,
  type ISubscribePacket,
  type Packet,
  parser,
  type QoS,
} from 'mqtt-packet';
import { MAX_MESSAGE_BYTES } from '../../../domain/signals/index.js';
import { MAX_PACKET_BYTES } from './packet-reader.js';
import { Subscriptions } from './subscriptions.js';

const V5 = { protocolVersion: 5 };
const REASON = {
  success: 0x00,
  noSubscription: 0x11,
  protocolError: 0x82,
  notAuthorized: 0x87,
  badAuthenticationMethod: 0x8c,
  topicAliasInvalid: 0x94,
  packetTooLarge: 0x95,
  noSharedSubscriptions: 0x9e,
};
/** How many messages at QoS 2 a client may leave unfinished before aedes drops it. */
export const MAX_UNFINISHED = 1000;

/**
 * Lets an MQTT 5 client talk to aedes, which speaks 3.1.1. Its parser reads MQTT 5 already, so the client's
 * packets are only looked at on their way in. What aedes writes is read back, and written again as MQTT 5.
 */
export class Mqtt5 {
  private readonly subscriptions = new Subscriptions();
  /** The reasons that each UNSUBACK owes, by its id. */
  private readonly unsubscribed = new Map<number | undefined, number[]>();
  private readonly fromAedes = parser();
  private readonly translated: Buffer[] = [];

  constructor(
    private readonly client: Client,
    private readonly socket: Socket,
    private readonly connect: IConnectPacket,
  ) {
    this.fromAedes.on('packet', (packet) => {
      const reply = this.toClient(packet);
      const bytes = reply && generate(reply, V5);
      const limit = connect.properties?.maximumPacketSize ?? Infinity;
      if (bytes && bytes.length <= limit) this.translated.push(bytes);
    });
  }

  /** Call it while aedes handles the CONNECT. False if the client is refused. */
  open(): boolean {
    if (this.connect.properties?.authenticationMethod !== undefined) {
      const reasonCode = REASON.badAuthenticationMethod;
      this.socket.write(generate({ cmd: 'connack', sessionPresent: false, reasonCode }, V5));
      return this.refuse(reasonCode, 'only a name and a password are accepted');
    }
    // The parser is private: test/signals pins it. Its settings are the CONNECT itself, until replaced.
    const reader = (this.client as unknown as { _parser: EventEmitter & { settings: object } })._parser;
    reader.settings = V5;
    this.connect.protocolVersion = 4;
    const [handle] = reader.listeners('packet');
    reader.removeAllListeners('packet').on('packet', (packet: Packet) => {
      if (this.admit(packet)) handle?.call(reader, packet);
    });
    return true;
  }

  /** Takes what aedes wrote, and gives whole packets. Throws if it broke off a reply to a malformed one. */
  translate(bytes: Buffer): Buffer {
    this.fromAedes.parse(bytes);
    return Buffer.concat(this.translated.splice(0));
  }

  wantsRetained(topic: string): boolean {
    return this.subscriptions.matching(topic).some(({ replays }) => replays);
  }

  /** False ends the connection, and keeps the packet from aedes. */
  private admit(packet: Packet): boolean {
    switch (packet.cmd) {
      case 'publish':
        return this.admitMessage(packet);
      case 'subscribe':
        return this.admitSubscriptions(packet);
      case 'unsubscribe': {
        const reasons = packet.unsubscriptions.map((filter) =>
          this.subscriptions.remove(filter) ? REASON.success : REASON.noSubscription,
        );
        this.unsubscribed.set(packet.messageId, reasons);
        return reasons.length > 0 || this.refuse(REASON.protocolError, 'an UNSUBSCRIBE names no topic');
      }
      case 'disconnect':
        if (packet.reasonCode === REASON.success) return true;
        // Any other reason asks for the will, which aedes sends only if it saw no DISCONNECT.
        this.client.close();
        return false;
      default:
        return true;
    }
  }

  private admitMessage(packet: IPublishPacket): boolean {
    if (packet.properties?.topicAlias !== undefined) {
      return this.refuse(REASON.topicAliasInvalid, 'topic aliases are not offered');
    }
    // Long properties can leave so little of a cut payload that it would pass for a whole one.
    if (packet.length === MAX_PACKET_BYTES && packet.payload.length <= MAX_MESSAGE_BYTES) {
      return this.refuse(REASON.packetTooLarge, 'a message and its properties are too large');
    }
    delete packet.properties;
    return true;
  }

  private admitSubscriptions({ subscriptions, properties }: ISubscribePacket): boolean {
    const id = properties?.subscriptionIdentifier;
    if (subscriptions.length === 0 || (id !== undefined && !(Number.isInteger(id) && id > 0))) {
      return this.refuse(
        REASON.protocolError,
        'a SUBSCRIBE needs a topic, and one identifier above 0 or none',
      );
    }
    if (subscriptions.some(({ topic }) => topic.startsWith('$share/'))) {
      return this.refuse(REASON.noSharedSubscriptions, 'shared subscriptions are not offered');
    }
    for (const subscription of subscriptions) {
      // aedes cannot wait for acknowledgements. It never sends a message again either, so QoS 0 loses nothing.
      if (this.connect.properties?.receiveMaximum !== undefined) subscription.qos = 0;
      this.subscriptions.add(subscription, id);
    }
    return true;
  }

  private refuse(reasonCode: number, why: string): false {
    if (this.client.connected) this.socket.write(generate({ cmd: 'disconnect', reasonCode }, V5));
    this.client.emit('error', Object.assign(new Error(why), { errorCode: reasonCode }));
    return false;
  }

  private toClient(packet: Packet): Packet | null {
    switch (packet.cmd) {
      case 'connack':
        return this.greeting(packet);
      case 'publish':
        return this.delivery(packet);
      case 'unsuback': {
        const granted = this.unsubscribed.get(packet.messageId) ?? [REASON.success];
        this.unsubscribed.delete(packet.messageId);
        return { ...packet, granted };
      }
      case 'puback':
      case 'pubrec':
      case 'pubrel':
      case 'pubcomp':
        return { ...packet, reasonCode: REASON.success };
      default:
        return packet;
    }
  }

  /** A wrong login is all that aedes refuses here. Topic aliases are off unless they are announced. */
  private greeting(packet: IConnackPacket): IConnackPacket {
    if (packet.returnCode !== 0) return { ...packet, reasonCode: REASON.notAuthorized };
    const properties = {
      sessionExpiryInterval: 0,
      receiveMaximum: MAX_UNFINISHED,
      sharedSubscriptionAvailable: false,
      ...(this.connect.clientId === '' && { assignedClientIdentifier: this.client.id }),
    };
    return { ...packet, reasonCode: REASON.success, properties };
  }

  /** aedes sends one copy, and Home Assistant hands it only to the subscriptions that it names. */
  private delivery(packet: IPublishPacket): IPublishPacket | null {
    const matching = this.subscriptions.matching(packet.topic);
    if (matching.length === 0) return null;
    const granted = matching.reduce<number>((most, { qos }) => Math.max(most, qos), 0);
    const subscriptionIdentifier = [...new Set(matching.flatMap(({ id }) => id ?? []))];
    return {
      ...packet,
      qos: Math.min(packet.qos, granted) as QoS,
      properties: subscriptionIdentifier.length > 0 ? { subscriptionIdentifier } : {},
    };
  }
}
