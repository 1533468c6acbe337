import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { geofence } from '../../places/index.js';
import { priceFeed } from '../../prices/index.js';
import { compare, type WhatIfNeeds } from './compare.js';
import { WhatIf, WhatIfInput } from './schema.js';

export const whatIfRouter = (needs: WhatIfNeeds): Procedures => ({
  compare: procedure({
    tag: 'Charge Plans',
    summary: 'Price past charges under another tariff or feed',
    description: 'Both as they happened and as the planner would have placed them. It changes nothing.',
    route: 'POST /charge-plans/what-if',
    access: can.read(...FLEET, geofence, priceFeed),
  })
    .input(WhatIfInput)
    .output(WhatIf)
    .query(({ ctx, input }) => compare(needs, ctx.caller, input)),
});
