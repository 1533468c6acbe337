import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { withoutCredentials } from '../config/index.js';
import { Bus, resync } from './bus.js';

const COMMAND_TIMEOUT_MS = 2_000;
/** A subscriber only listens, so without a ping it could not tell a dead connection from a quiet one. */
const HEARTBEAT_MS = 1_000;
const STALL_MS = 4_000;
const LARGEST_SEND_BUFFER = 16 * 1024 * 1024;
/** Without the offline queue an outage fails each command at once and holds no memory. */
const CONNECTION = {
  lazyConnect: true,
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  socketTimeout: STALL_MS,
};

export class RedisBus extends Bus {
  override readonly redis: Redis;
  private readonly subscriber: Redis;
  private readonly channel: string;
  private readonly sender: string = randomUUID();
  private lastError: string | null = null;
  private missedSending = false;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly url: string,
    installId: string,
    log: Logger,
  ) {
    super(log);
    this.channel = `voltrail:${installId}:bus`;
    const keyPrefix = `voltrail:${installId}:`;
    this.redis = new Redis(url, { ...CONNECTION, keyPrefix, commandTimeout: COMMAND_TIMEOUT_MS });
    this.subscriber = new Redis(url, { ...CONNECTION, autoResubscribe: false });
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
    this.subscriber.on('ready', () => this.resubscribe());
    this.redis.on('close', () => this.warnOnce());
    this.redis.on('ready', () => this.publish(resync));
    this.heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS).unref();
    return this;
  }

  override async check(): Promise<void> {
    await Promise.all([this.redis.ping(), this.subscriber.ping()]);
  }

  protected override forward(topic: string, payload: unknown): void {
    if (!this.canSend) {
      this.missedSending = true;
      return;
    }
    this.ownUpToMissed();
    this.send(topic, payload);
  }

  override async close(): Promise<void> {
    clearInterval(this.heartbeat);
    this.redis.removeAllListeners('close');
    this.subscriber.disconnect();
    if (this.redis.status === 'ready') await this.redis.quit().catch((error) => this.remember(error));
    this.redis.disconnect();
    await super.close();
  }

  private get canSend(): boolean {
    return this.redis.status === 'ready' && this.redis.stream.writableLength <= LARGEST_SEND_BUFFER;
  }

  private ownUpToMissed(): void {
    if (this.missedSending) this.send(resync.name, null);
    this.missedSending = false;
  }

  private beat(): void {
    this.check().catch((error) => this.remember(error));
    if (this.canSend) this.ownUpToMissed();
  }

  /** What is read anew before the subscription stands could miss a message again. */
  private resubscribe(): void {
    this.subscriber.subscribe(this.channel).then(
      () => this.deliver(resync.name, null),
      (error) => {
        this.remember(error);
        if (this.subscriber.status === 'ready') this.subscriber.disconnect(true);
      },
    );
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
