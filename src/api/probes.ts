import type { FastifyInstance } from 'fastify';
import { defineError, messageOf } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import type { Clock } from '../platform/clock.js';
import type { HealthCheck, Services } from '../platform/services.js';
import { errorBody, sendError } from './http/errors.js';

const notReady = defineError('NOT_READY', 503, 'A part that the server needs is down.');

export const CHECK_DEADLINE = 3 * SECOND;

/** `/healthz`, `/readyz` and `/metrics`. */
export function mountProbes(app: FastifyInstance, { clock, metrics }: Services, checks: HealthCheck[]): void {
  app.get('/healthz', async () => ({ status: 'ok' }));

  app.get('/readyz', async (_request, reply) => {
    const parts = await Promise.all(
      checks.map(async (part) => ({ name: part.name, fault: await faultOf(part, clock) })),
    );
    const states = Object.fromEntries(parts.map(({ name, fault }) => [name, fault === null ? 'ok' : 'down']));
    const down = parts.filter(({ fault }) => fault !== null);
    if (down.length === 0) return { status: 'ok', checks: states };
    const error = notReady(down.map(({ name, fault }) => `${name} is down: ${fault}`).join('; '));
    sendError(reply, error, { ...errorBody(error), checks: states });
    return reply;
  });

  app.get('/metrics', async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.metrics()),
  );
}

/** Why the part is down, or null when it is up. */
async function faultOf(part: HealthCheck, clock: Clock): Promise<string | null> {
  const settled = new AbortController();
  try {
    return await Promise.race([
      clock.sleep(CHECK_DEADLINE, settled.signal).then(() => `no answer in ${CHECK_DEADLINE / SECOND} s`),
      part.check().then(() => null),
    ]);
  } catch (error) {
    return messageOf(error);
  } finally {
    settled.abort();
  }
}
