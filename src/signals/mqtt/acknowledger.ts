const PUBACK_HEADER = 0x4002;

/** Writes PUBACKs to one connection, a batch in one write. On a later one its ids mean other messages. */
export class Acknowledger {
  private ids: number[] = [];

  constructor(readonly stream: { writable: boolean; write(bytes: Buffer): unknown }) {}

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
