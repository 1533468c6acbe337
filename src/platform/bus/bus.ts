import type { Redis } from 'ioredis';
import type { Logger } from 'pino';

/** A kind of message. Its payload is plain JSON, since it may travel to another replica. */
export interface Topic<Payload = unknown> {
  name: string;
  /** Only carries the type. */
  payload?: Payload;
}

export const defineTopic = <Payload = void>(name: string): Topic<Payload> => ({ name });

/** Messages from other replicas may have been missed: whatever was learned from them is suspect. */
export const resync = defineTopic('resync');
/** A backup has replaced the data, so even an id may now mean something else. `resync` follows. */
export const restored = defineTopic('restored');

type Listener = (payload: never) => void;

/** Delivers to this process at once, and with Redis to the other replicas too. Nothing is stored. */
export class Bus {
  private readonly listeners = new Map<string, Set<Listener>>();

  /** For shared counters and caches. Its keys are already prefixed for this install. */
  readonly redis: Redis | null = null;

  constructor(protected readonly log: Logger) {}

  publish<Payload = void>(topic: Topic<Payload>, ...[payload]: Payload extends void ? [] : [Payload]): void {
    this.deliver(topic.name, payload);
    this.forward(topic.name, payload ?? null);
  }

  /** Returns the function that unsubscribes. */
  subscribe<Payload>({ name }: Topic<Payload>, listener: (payload: Payload) => void): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  async check(): Promise<void> {
    await this.redis?.ping();
  }

  async close(): Promise<void> {
    this.listeners.clear();
  }

  /** To the other replicas. */
  protected forward(_topic: string, _payload: unknown): void {}

  protected deliver(topic: string, payload: unknown): void {
    for (const listener of this.listeners.get(topic) ?? []) {
      try {
        listener(payload as never);
      } catch (error) {
        this.log.error({ err: error, topic }, 'A listener failed');
      }
    }
  }
}
