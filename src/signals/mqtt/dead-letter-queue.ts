import { messageOf } from '../../domain/errors.js';
import { formatTimestamp } from '../../domain/time.js';
import type { Platform } from '../../platform/platform.js';
import type { DeadLetter } from '../dead-letters.sql.js';

/** In base64 and beside its topic, this much still fits the payload limit. */
const EXCERPT_BYTES = 64 * 1024;
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;

/**
 * Announces dead letters under `{base}/dlq/`. They are in the database by then, so this gets one attempt
 * and never holds up the stream.
 */
export function deadLetterQueue(
  { config, clock, log }: Pick<Platform, 'config' | 'clock' | 'log'>,
  publish: (topic: string, payload: string) => Promise<void>,
): (letter: DeadLetter) => void {
  let unsentBytes = 0;
  return ({ refusal: { reason, code, vin }, topic, payload }) => {
    if (unsentBytes > MAX_UNSENT_BYTES) return log.debug('Dead letter not published: the broker is behind');
    const body = JSON.stringify({
      reason,
      code,
      vin,
      topic,
      payload: payload.toString('base64', 0, EXCERPT_BYTES),
      truncated: payload.length > EXCERPT_BYTES,
      timestamp: formatTimestamp(clock.now()),
    });
    unsentBytes += body.length;
    void publish(`${config.FLEET_TELEMETRY_TOPIC_BASE}/dlq/${vin ?? 'unknown'}`, body)
      .catch((error) => log.debug(`Dead letter not published: ${messageOf(error)}`))
      .finally(() => {
        unsentBytes -= body.length;
      });
  };
}
