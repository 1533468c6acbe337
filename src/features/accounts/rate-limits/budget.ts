import type { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { defineError } from '../../../domain/errors.js';

const rateLimited = defineError('RATE_LIMITED', 429, 'Too many calls from this address. Try again later.');

const WINDOW_S = 60;

/** So many calls a minute for each client: in Redis while it answers, otherwise in this process. */
export class Budget {
  private readonly counter: RateLimiterMemory | RateLimiterRedis;

  constructor(
    unit: string,
    private readonly perMinute: number,
    redis: Redis | null,
    private readonly refusal = (retryAfterSeconds: number): Error =>
      rateLimited(
        `This address is over its limit of ${perMinute} ${unit} a minute. Try again in ${retryAfterSeconds} s.`,
        { retryAfterSeconds },
      ),
  ) {
    const options = { keyPrefix: `rate:${unit}`, points: perMinute, duration: WINDOW_S };
    const memory = new RateLimiterMemory(options);
    this.counter = redis
      ? new RateLimiterRedis({
          ...options,
          storeClient: redis,
          insuranceLimiter: memory,
          rejectIfRedisNotReady: true,
          // Once a client is over its budget, the rest of its flood does not reach Redis.
          inMemoryBlockOnConsumed: perMinute + 1,
        })
      : memory;
  }

  async spend(client: string): Promise<void> {
    if (this.perMinute === 0) return;
    try {
      await this.counter.consume(client);
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      throw this.refusal(Math.max(1, Math.ceil(refusal.msBeforeNext / 1000)));
    }
  }
}
