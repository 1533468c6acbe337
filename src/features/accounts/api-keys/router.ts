import { z } from 'zod';
import { badRequest, defineError } from '../../../domain/errors.js';
import { toMicros } from '../../../domain/time.js';
import {
  type Caller,
  can,
  Id,
  Message,
  paging,
  procedure,
  router,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../access/resources.js';
import { ApiKey, apiKey, CreatedApiKey, KeyRequest, type KeyScope } from './schema.js';
import { createKey, deleteKey, listKeys, revokeKey } from './store.js';

const scopeExceedsRole = defineError(
  'SCOPE_EXCEEDS_ROLE',
  403,
  'A key cannot have a scope that its user lacks.',
);

const SCOPES_OF_ROLE: Record<Caller['role'], KeyScope[]> = {
  admin: ['read', 'write', 'command', 'ingest'],
  member: ['read', 'write', 'command'],
  viewer: ['read'],
};

const common = { tag: 'API Keys', needsIdentity: true, credential: true } as const;
const ByKey = z.object({ api_key_id: Id });

export const apiKeysRouter = router({
  list: procedure({
    ...common,
    summary: 'List your API keys, newest first',
    route: 'GET /api-keys',
    access: can.manageAccount('read'),
  })
    .input(z.object(paging()))
    .output(z.array(ApiKey))
    .query(({ ctx, input }) => listKeys(ctx.services.db, ctx.caller.userId, input)),

  create: procedure({
    ...common,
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
    .mutation(({ ctx: { services, caller }, input }) => {
      const excess = input.scopes.find((scope) => !SCOPES_OF_ROLE[caller.role].includes(scope));
      if (excess) throw scopeExceedsRole(`A ${caller.role} cannot give a key the ${excess} scope.`);
      if (input.expires_at && toMicros(input.expires_at) <= services.clock.now()) {
        throw badRequest('expires_at: Expected a time in the future');
      }
      return createKey(services, caller.userId, input);
    }),

  revoke: procedure({
    ...common,
    summary: 'Revoke an API key',
    description: 'The key stops working for good, and stays in the list.',
    route: 'POST /api-keys/{api_key_id}/revoke',
    access: can.manageAccount('write', apiKey),
  })
    .input(ByKey)
    .output(ApiKey)
    .mutation(
      async ({ ctx, input }) => (await revokeKey(ctx.services, input.api_key_id)) ?? apiKey.missing(),
    ),

  delete: procedure({
    ...common,
    summary: 'Delete an API key',
    route: 'DELETE /api-keys/{api_key_id}',
    access: can.manageAccount('write', apiKey),
  })
    .input(ByKey)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await deleteKey(ctx.services, input.api_key_id);
      return { message: 'The API key was deleted.' };
    }),
});
