import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { defineError } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';

const tooManyTurns = defineError(
  'AI_RATE_LIMITED',
  429,
  'You have asked the model too often. Try again later.',
);

/** So many turns a minute for each user: in Redis while it answers, otherwise in this process. */
export class TurnLimit {
  private readonly perMinute: number;
  private readonly counter: RateLimiterMemory | RateLimiterRedis;

  constructor({ config, bus }: Pick<Platform, 'config' | 'bus'>) {
    this.perMinute = config.AI_RATE_LIMIT_PER_MIN;
    const options = { keyPrefix: 'rate:ai', points: this.perMinute, duration: 60 };
    const memory = new RateLimiterMemory(options);
    this.counter = bus.redis
      ? new RateLimiterRedis({
          ...options,
          storeClient: bus.redis,
          insuranceLimiter: memory,
          rejectIfRedisNotReady: true,
        })
      : memory;
  }

  async spend(userId: number): Promise<void> {
    if (this.perMinute === 0) return;
    try {
      await this.counter.consume(userId);
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const retryAfterSeconds = Math.max(1, Math.ceil(refusal.msBeforeNext / 1000));
      throw tooManyTurns(
        `You are over your limit of ${this.perMinute} AI requests a minute. Try again in ${retryAfterSeconds} s.`,
        { retryAfterSeconds },
      );
    }
  }
}
