import type { FastifyInstance } from 'fastify';
import { defineError } from '../domain/errors.js';
import { isOpenMode } from '../features/accounts/index.js';
import { localKey, noPublicKey, PUBLIC_KEY_PATHS, pemOf } from '../features/connection/index.js';
import { checkHealth } from '../platform/health.js';
import type { HealthCheck } from '../platform/platform.js';
import { can, type ProcedureMeta } from '../platform/procedure/index.js';
import { createContext } from './context.js';
import { errorBody, sendError } from './http/errors.js';
import type { Needs } from './needs.js';

const notReady = defineError('NOT_READY', 503, 'A part that the server needs is down.');

/** The metrics pass the gate as a procedure would, so that its rules, limits and audit hold for them. */
export const METRICS: ProcedureMeta = {
  summary: 'Read Prometheus metrics',
  tag: 'Probes',
  route: 'GET /metrics',
  access: can.administer('read'),
};

/** The plain handlers at the server's root: `/healthz`, `/readyz`, `/metrics` and the public key. */
export function mountProbes(app: FastifyInstance, needs: Needs, checks: HealthCheck[]): void {
  const { clock, config, gate, log, metrics } = needs;

  app.get('/healthz', async () => ({ status: 'ok' }));

  app.get('/readyz', async (_request, reply) => {
    const parts = await checkHealth(checks, clock);
    const states = Object.fromEntries(parts.map(({ name, fault }) => [name, fault === null ? 'ok' : 'down']));
    const down = parts.filter(({ fault }) => fault !== null);
    if (down.length === 0) return { status: 'ok', checks: states };
    const open = isOpenMode(config);
    // Anyone may ask, and a cause can name hosts and accounts.
    if (!open) log.warn({ down }, 'A part that the server needs is down');
    const error = notReady(
      down.map(({ name, fault }) => `${name} is down${open ? `: ${fault}` : ''}`).join('; '),
    );
    sendError(reply, error, { ...errorBody(error), checks: states });
    return reply;
  });

  app.get('/metrics', async (request, reply) => {
    const read = (): Promise<string> => metrics.metrics();
    const ctx = createContext(needs, request.raw, 'rest');
    const text = await (isOpenMode(config)
      ? read()
      : gate.pass({ ctx, path: 'metrics', type: 'query', meta: METRICS, input: undefined }, read));
    return reply.type(metrics.contentType).send(text);
  });

  // Tesla fetches the key without an identity.
  for (const path of PUBLIC_KEY_PATHS)
    app.get(path, async (_request, reply) => {
      const key = await localKey(needs);
      if (!key) throw noPublicKey();
      return reply.type('application/x-pem-file').send(pemOf(key));
    });
}
