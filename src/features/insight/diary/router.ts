import { z } from 'zod';
import { can, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { type DiaryNeeds, diaryPage } from './entries.js';
import { DiaryEntry, DiaryInput } from './schema.js';

export const diaryRouter = (needs: DiaryNeeds): Procedures => ({
  list: procedure({
    tag: 'Diary',
    summary: "List a vehicle's drives, charges, stays, updates and gaps, newest first",
    description:
      'Each entry ends where the next begins. A period gives every entry that reaches into it, whole.',
    route: 'GET /vehicles/{vehicle_id}/diary',
    paged: true,
    access: can.read(vehicle),
    relations: [{ on: 'Vehicle', field: 'diary', args: { vehicle_id: 'id' } }],
  })
    .input(DiaryInput)
    .output(z.array(DiaryEntry))
    .query(({ ctx, input }) => diaryPage(needs, ctx, input)),
});
