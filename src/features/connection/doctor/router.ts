import { can, procedure, router } from '../../../platform/procedure/index.js';
import { devtool } from '../partner/schema.js';
import { Diagnosis, diagnose } from './diagnose.js';

export const doctorRouter = router({
  run: procedure({
    tag: 'Partner set-up',
    summary: 'Check the chain from the settings to a streaming car, and name the next step',
    ...devtool('GET', 'doctor'),
    access: can.administer('read'),
    graphql: 'doctor',
  })
    .output(Diagnosis)
    .query(({ ctx }) => diagnose(ctx.services)),
});
