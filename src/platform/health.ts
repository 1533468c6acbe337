import { messageOf } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import type { Clock } from './clock.js';
import type { HealthCheck } from './platform.js';

const DEADLINE = 3 * SECOND;

/** Each part with why it is down, or null when it is up. A cause can name hosts and accounts. */
export function checkHealth(
  checks: HealthCheck[],
  clock: Clock,
): Promise<{ name: string; fault: string | null }[]> {
  const settled = new AbortController();
  const faultOf = async (part: HealthCheck): Promise<string | null> =>
    Promise.race([
      clock.sleep(DEADLINE, settled.signal).then(() => `no answer in ${DEADLINE / SECOND} s`),
      part.check().then(() => null),
    ]);
  const inUse = checks.filter((part) => part.applies?.() ?? true);
  const parts = inUse.map(async (part) => ({
    name: part.name,
    fault: await faultOf(part).catch(messageOf),
  }));
  return Promise.all(parts).finally(() => settled.abort());
}
