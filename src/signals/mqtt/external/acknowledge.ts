import type { MqttClient } from 'mqtt';

const PUBACK_HEADER = 0x4002;

/**
 * mqtt.js reads nothing more until `handleMessage` calls back, and sends PUBACK when it does. Calling back
 * with an error lets it read on and send nothing. That is undocumented: test/services pins it.
 */
export const WITHOUT_PUBACK = new Error('Acknowledged after the commit');

/** Writes PUBACKs to one connection, a batch in one write. On a later one its ids mean other messages. */
export class Acknowledger {
  private ids: number[] = [];

  constructor(readonly stream: MqttClient['stream']) {}

  acknowledge(messageId: number): void {
    if (this.ids.push(messageId) === 1) queueMicrotask(() => this.flush());
  }

  private flush(): void {
    const packets = Buffer.allocUnsafe(this.ids.length * 4);
    this.ids.forEach((id, index) => {
      packets.writeUInt16BE(PUBACK_HEADER, index * 4);
      packets.writeUInt16BE(id, index * 4 + 2);
    });
    this.ids = [];
    if (this.stream.writable) this.stream.write(packets);
  }
}
