import type { FastifyInstance } from 'fastify';
import { localKey, noPublicKey, PUBLIC_KEY_PATHS, pemOf } from '../features/connection/index.js';
import type { Services } from '../platform/services.js';

/** Tesla fetches the key without an identity. */
export function mountPublicKey(app: FastifyInstance, services: Services): void {
  for (const path of PUBLIC_KEY_PATHS)
    app.get(path, async (_request, reply) => {
      const key = await localKey(services);
      if (!key) throw noPublicKey();
      return reply.type('application/x-pem-file').send(pemOf(key));
    });
}
