import { AI_FEATURES } from '../../../platform/config/index.js';
import { can, procedure, router } from '../../../platform/procedure/index.js';
import { ProviderHealth } from './health.js';

export const aiRouter = router({
  health: procedure({
    tag: 'Helix',
    summary: 'Ask the model provider whether it is up and has the model',
    description: 'A provider that is down, or refuses the key, gives 502, 503 or 429.',
    route: 'GET /ai/provider/health',
    graphql: 'aiProviderHealth',
    access: can.read(),
    feature: AI_FEATURES,
  })
    .output(ProviderHealth)
    .query(({ ctx }) => ctx.services.ai.health()),
});
