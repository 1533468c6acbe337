import { z } from 'zod';
import { publicOrigin } from '../../../platform/config/index.js';
import { can, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { TESLAMATE_ROOT } from '../../../platform/procedure/routes.js';
import { isOpenMode } from '../../accounts/index.js';
import type { Needs } from '../needs.js';

const procedure = procedureWith({ tag: 'Integrations' });

const TeslamateApi = z
  .object({
    enabled: z.boolean(),
    from_environment: z.boolean().describe('`TESLAMATE_API_ENABLED` is set, so it cannot be changed here'),
    url: z
      .string()
      .describe('The address to type into an app. Without a domain it is a path, to follow your own address'),
    needs_sign_in: z
      .boolean()
      .describe('Sign-in is off, so there are no keys, and whoever reaches the server is let in'),
  })
  .meta({ id: 'TeslamateApi', description: 'Whether apps made for TeslaMateApi are served, and where' });

type SwitchNeeds = Needs<'config' | 'storedConfig'>;

function stateOf({ config, storedConfig }: SwitchNeeds): z.infer<typeof TeslamateApi> {
  return {
    enabled: config.TESLAMATE_API_ENABLED ?? false,
    from_environment: storedConfig.isFromEnvironment('TESLAMATE_API_ENABLED'),
    url: (publicOrigin(config) ?? '') + TESLAMATE_ROOT,
    needs_sign_in: isOpenMode(config),
  };
}

export const teslamateApiRouter = (needs: SwitchNeeds): Procedures => ({
  get: procedure({
    summary: "Tell whether TeslaMate's phone apps can connect",
    route: 'GET /integrations/teslamate-api',
    access: can.read(),
    graphql: 'teslamateApi',
  })
    .output(TeslamateApi)
    .query(() => stateOf(needs)),

  update: procedure({
    summary: "Let TeslaMate's phone apps connect, or stop them",
    route: 'PUT /integrations/teslamate-api',
    access: can.administer('write'),
    audited: ['enabled'],
    errors: [409],
  })
    .input(z.object({ enabled: z.boolean() }))
    .output(TeslamateApi)
    .mutation(async ({ input }) => {
      await needs.storedConfig.save({ TESLAMATE_API_ENABLED: String(input.enabled) });
      return stateOf(needs);
    }),
});
