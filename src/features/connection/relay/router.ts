import { z } from 'zod';
import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { teslaSuspended } from '../../../tesla/index.js';
import { LinkStatus } from '../link/schema.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { alreadyLinked } from './errors.js';
import { checkToken } from './own-api.js';
import { Relay } from './schema.js';

const Token = z
  .string()
  .trim()
  .max(4096)
  .regex(/^[!-~]+$/, 'Paste the token alone, without spaces or "Bearer"');

export const relayRouter = ({
  config,
  settings,
  tesla,
}: Needs<'config' | 'settings'> & { tesla: TeslaLink }): Procedures => ({
  link: procedure({
    tag: 'Tesla account',
    summary: 'Link your account through Teslemetry or Tessie',
    description:
      'The token is checked with the relay, stored, and never shown again. It needs no Tesla application, key or domain. `POST /auth/disconnect` deletes it.',
    route: 'POST /auth/relay',
    access: can.manageAccount('write'),
    credential: true,
    scarce: true,
    errors: [409, 502, 503],
  })
    .input(z.object({ relay: Relay, token: Token }))
    .output(LinkStatus)
    .mutation(async ({ ctx: { caller }, input }) => {
      if ((await settings.install()).suspended) throw teslaSuspended();
      // Only the tokens that would be lost here can remove that link's telemetry configurations.
      const link = await tesla.links.find(caller.userId);
      if (link?.access_token && !link.relay) throw alreadyLinked();
      await tesla.links.saveRelay(caller.userId, input, await checkToken(config, input));
      return tesla.status(caller.userId);
    }),
});
