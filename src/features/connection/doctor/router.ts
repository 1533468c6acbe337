import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { devtool } from '../partner/schema.js';
import type { DoctorNeeds } from './checks.js';
import { Diagnosis, diagnose } from './diagnose.js';

export const doctorRouter = (needs: DoctorNeeds): Procedures => ({
  run: procedure({
    tag: 'Partner set-up',
    summary: 'Check the chain from the settings to a streaming car, and name the next step',
    ...devtool('GET', 'doctor'),
    access: can.administer('read'),
    graphql: 'doctor',
  })
    .output(Diagnosis)
    .query(() => diagnose(needs)),
});
