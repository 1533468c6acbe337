import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { withoutCredentials } from '../config/index.js';
import { Bus, type Topics } from './bus.js';

const COMMAND_TIMEOUT_MS = 2_000;
const LARGEST_SEND_BUFFER = 16 * 1024 * 1024;

export class RedisBus extends Bus {
  override readonly redis: Redis;
  private readonly subscriber: Redis;
  private readonly channel: string;
  private readonly sender: string = randomUUID();
  private lastError: string | null = null;
  private missedSending = false;

  constructor(
    private readonly url: string,
    installId: string,
    log: Logger,
  ) {
    super(log);
    this.channel = `voltrail:${installId}:bus`;
    // Without the offline queue an outage fails each command at once and holds no memory.
    this.redis = new Redis(url, {
      keyPrefix: `voltrail:${installId}:`,
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: COMMAND_TIMEOUT_MS,
    });
    this.subscriber = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  }

  async connect(): Promise<this> {
    for (const client of [this.redis, this.subscriber]) client.on('error', (error) => this.remember(error));
    try {
      await Promise.all([this.redis.connect(), this.subscriber.connect()]);
      await this.subscriber.subscribe(this.channel);
    } catch (error) {
      await this.close();
      const cause = this.lastError ?? messageOf(error);
      throw new OperatorError(
        `Cannot reach Redis at ${withoutCredentials(this.url)} (${cause}). Check REDIS_URL.`,
      );
    }
    this.subscriber.on('message', (_channel: string, message: string) => this.receive(message));
    this.subscriber.on('ready', () => this.deliver('resync', null));
    this.redis.on('close', () => this.warnOnce());
    this.redis.on('ready', () => this.publish('resync', null));
    return this;
  }

  override publish<Topic extends keyof Topics>(topic: Topic, payload: Topics[Topic]): void {
    this.deliver(topic, payload);
    if (this.redis.status !== 'ready' || this.redis.stream.writableLength > LARGEST_SEND_BUFFER) {
      this.missedSending = true;
      return;
    }
    if (this.missedSending) this.send('resync', null);
    this.missedSending = false;
    this.send(topic, payload);
  }

  override async close(): Promise<void> {
    this.redis.removeAllListeners('close');
    this.subscriber.disconnect();
    if (this.redis.status === 'ready') await this.redis.quit().catch((error) => this.remember(error));
    this.redis.disconnect();
    await super.close();
  }

  private send(topic: string, payload: unknown): void {
    this.redis.publish(this.channel, `${this.sender}${JSON.stringify([topic, payload])}`).catch(() => {
      this.missedSending = true;
    });
  }

  private receive(message: string): void {
    if (message.startsWith(this.sender)) return;
    try {
      const [topic, payload] = JSON.parse(message.slice(this.sender.length));
      this.deliver(topic, payload);
    } catch (error) {
      this.log.warn({ err: error }, 'Ignored a message on the Redis channel that no replica wrote');
    }
  }

  private remember(error: unknown): void {
    this.lastError = messageOf(error);
  }

  private warnOnce(): void {
    if (!this.missedSending)
      this.log.warn('Lost Redis; live updates stay within this replica until it is back');
    this.missedSending = true;
  }
}
