import type { FastifyInstance } from 'fastify';
import { Histogram } from 'prom-client';
import type { Needs } from '../needs.js';

const DURATION = 'voltrail_http_request_duration_seconds';

/** Requests are known by their route's pattern only: a path or a query string may hold a token. */
export function observeRequests(app: FastifyInstance, { log, metrics }: Needs<'log' | 'metrics'>): void {
  const duration = new Histogram({
    name: DURATION,
    help: 'Time taken to answer an HTTP request, event streams apart',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30],
    registers: [metrics],
  });
  app.addHook('onResponse', (request, reply, done) => {
    const route = request.routeOptions.url ?? 'unmatched';
    const labels = { method: request.method, route, status: reply.statusCode };
    const streamed = String(reply.getHeader('content-type')).startsWith('text/event-stream');
    if (!streamed) duration.observe(labels, reply.elapsedTime / 1000);
    log.debug({ ...labels, ms: Math.round(reply.elapsedTime) }, 'Answered a request');
    done();
  });
  app.addHook('onClose', async () => metrics.removeSingleMetric(DURATION));
}
