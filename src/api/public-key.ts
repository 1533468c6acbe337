import type { FastifyInstance } from 'fastify';
import { localKey, noPublicKey, PUBLIC_KEY_PATHS, pemOf } from '../features/connection/index.js';
import type { Needs } from './needs.js';

/** Tesla fetches the key without an identity. */
export function mountPublicKey(app: FastifyInstance, needs: Needs<'config' | 'db'>): void {
  for (const path of PUBLIC_KEY_PATHS)
    app.get(path, async (_request, reply) => {
      const key = await localKey(needs);
      if (!key) throw noPublicKey();
      return reply.type('application/x-pem-file').send(pemOf(key));
    });
}
