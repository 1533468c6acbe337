import { SECOND } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';

const DEADLINE = 3 * SECOND;

/** Causes are left out, since they can name hosts and accounts. */
export async function checkParts({ offers, clock }: Services): Promise<{ name: string; healthy: boolean }[]> {
  const settled = new AbortController();
  const tooLate = clock.sleep(DEADLINE, settled.signal).then(() => false);
  const parts = await Promise.all(
    offers.healthChecks.map(async (part) => ({
      name: part.name,
      healthy: await Promise.race([
        tooLate,
        part.check().then(
          () => true,
          () => false,
        ),
      ]),
    })),
  );
  settled.abort();
  return parts;
}
