import { z } from 'zod';
import { can, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { Bucket, bucketsOf, DAYS, MileageStats, MONTHS, statsOf } from './mileage.js';

const procedure = procedureWith({ tag: 'Mileage', access: can.read(...FLEET) });
const args = { vehicle_id: 'id' };

export const mileageRouter = (needs: Needs<'db' | 'settings' | 'clock'>): Procedures => ({
  daily: procedure({
    summary: 'Total distance, energy and charging cost by day',
    description: 'Without a start, the 31 days up to the latest record.',
    route: 'GET /mileage/daily',
    relations: [{ on: 'Vehicle', field: 'daily_mileage', args }],
  })
    .input(ScopeInput)
    .output(
      z.array(
        Bucket.extend({ date: z.string() }).meta({
          id: 'DailyMileage',
          description: 'Distance, energy and charging cost on one calendar day',
        }),
      ),
    )
    .query(async ({ ctx, input }) => bucketsOf(needs.db, await resolveScope(needs, ctx.caller, input), DAYS)),

  monthly: procedure({
    summary: 'Total distance, energy and charging cost by month',
    description: 'Without a start, the 12 months up to the latest record.',
    route: 'GET /mileage/monthly',
    relations: [{ on: 'Vehicle', field: 'monthly_mileage', args }],
  })
    .input(ScopeInput)
    .output(
      z.array(
        Bucket.extend({ month: z.string().describe('YYYY-MM') }).meta({
          id: 'MonthlyMileage',
          description: 'Distance, energy and charging cost in one calendar month',
        }),
      ),
    )
    .query(async ({ ctx, input }) => {
      const months = await bucketsOf(needs.db, await resolveScope(needs, ctx.caller, input), MONTHS);
      return months.map((bucket) => ({ ...bucket, month: bucket.date.slice(0, 7) }));
    }),

  stats: procedure({
    summary: 'Get the total and average distance',
    route: 'GET /mileage/stats',
    relations: [{ on: 'Vehicle', field: 'mileage_stats', args }],
  })
    .input(ScopeInput)
    .output(MileageStats)
    .query(async ({ ctx, input }) =>
      statsOf(needs.db, await resolveScope(needs, ctx.caller, input), needs.clock.now()),
    ),
});
