import type { Redis } from 'ioredis';
import type { Logger } from 'pino';

/** Topic names and their payloads, which are plain JSON. Each layer adds its own by declaration merging. */
export interface Topics {
  /** Messages from other replicas may have been missed: whatever was learned from them is suspect. */
  resync: null;
  /** A backup has replaced the data, so even an id may now mean something else. `resync` follows. */
  restored: null;
}

type Listener = (payload: never) => void;

/** Delivers to this process at once, and with Redis to the other replicas too. Nothing is stored. */
export class Bus {
  private readonly listeners = new Map<string, Set<Listener>>();

  /** For shared counters and caches. Its keys are already prefixed for this install. */
  readonly redis: Redis | null = null;

  constructor(protected readonly log: Logger) {}

  publish<Topic extends keyof Topics>(topic: Topic, payload: Topics[Topic]): void {
    this.deliver(topic, payload);
  }

  /** Returns the function that unsubscribes. */
  subscribe<Topic extends keyof Topics>(
    topic: Topic,
    listener: (payload: Topics[Topic]) => void,
  ): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  async check(): Promise<void> {
    await this.redis?.ping();
  }

  async close(): Promise<void> {
    this.listeners.clear();
  }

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
