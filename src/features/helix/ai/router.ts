import { AI_FEATURES } from '../../../platform/config/index.js';
import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import type { Ai } from './ai.js';
import { ProviderHealth } from './health.js';

export const aiRouter = (ai: Ai): Procedures => ({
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
    .query(() => ai.health()),
});
