import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  procedureWith,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../access/resources.js';
import type { Needs } from '../needs.js';
import { createKey, deleteKey, listKeys, revokeKey } from './keys.js';
import { ApiKey, apiKey, CreatedApiKey, KeyRequest } from './schema.js';

const procedure = procedureWith({ tag: 'API Keys', needsIdentity: true, credential: true });
const ByKey = z.object({ api_key_id: Id });

export const apiKeysRouter = (needs: Needs<'db' | 'bus' | 'clock'>): Procedures => ({
  list: procedure({
    summary: 'List your API keys, newest first',
    route: 'GET /api-keys',
    paged: true,
    access: can.manageAccount('read'),
  })
    .input(z.object(cursorPaging()))
    .output(z.array(ApiKey))
    .query(({ ctx, input }) => listKeys(needs.db, ctx, input)),

  create: procedure({
    summary: 'Create an API key',
    description: 'Only this reply holds the key. Send it as `Authorization: Bearer KEY`.',
    route: 'POST /api-keys',
    status: 201,
    access: can.manageAccount('write', visible({ ...vehicle, param: 'vehicle_ids' })),
    destructive: true,
    audited: ['name', 'scopes', 'expires_at'],
  })
    .input(KeyRequest)
    .output(CreatedApiKey)
    .mutation(({ ctx, input }) => createKey(needs, ctx.caller, input)),

  revoke: procedure({
    summary: 'Revoke an API key',
    description: 'The key stops working for good, and stays in the list.',
    route: 'POST /api-keys/{api_key_id}/revoke',
    access: can.manageAccount('write', apiKey),
  })
    .input(ByKey)
    .output(ApiKey)
    .mutation(({ input }) => revokeKey(needs, input.api_key_id)),

  delete: procedure({
    summary: 'Delete an API key',
    route: 'DELETE /api-keys/{api_key_id}',
    access: can.manageAccount('write', apiKey),
  })
    .input(ByKey)
    .output(Message)
    .mutation(async ({ input }) => {
      await deleteKey(needs, input.api_key_id);
      return { message: 'The API key was deleted.' };
    }),
});
