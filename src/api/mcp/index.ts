import type { FastifyInstance } from 'fastify';
import { API_ROOT } from '../../platform/procedure/routes.js';
import { leaveBodiesUnread } from '../http/body.js';
import type { Needs } from '../needs.js';

/** While `mcp` is off there is no route. The SDK is loaded by the first request. */
export function mountMcp(app: FastifyInstance, needs: Needs): void {
  if (!needs.config.AI_FEATURES.includes('mcp')) return;
  app.register(async (scope) => {
    leaveBodiesUnread(scope);
    scope.post(
      `${API_ROOT}/mcp`,
      { config: { admission: () => ({ transport: 'mcp', label: 'mcp' }) } },
      async (request, reply) => (await import('./server.js')).answer(needs, request, reply),
    );
  });
}
