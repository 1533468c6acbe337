import { z } from 'zod';
import { localDate } from '../../../domain/calendar.js';
import { can, cursorPaging, type Procedures, procedureWith } from '../../../platform/procedure/index.js';
import { DateInput, dateRange, FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { resolveScope, ScopeInput } from '../totals/scope.js';
import { statePeriods, timeByState } from '../totals/totals.sql.js';
import { StatePeriod, StateSummary } from './schema.js';

const procedure = procedureWith({ tag: 'States', access: can.read(...FLEET) });
const args = { vehicle_id: 'id' };
const page = cursorPaging(1000, 10_000);
const description = "Without a start, from 30 days before each vehicle's latest change of state.";

export const statesRouter = (needs: Needs<'db' | 'clock' | 'settings'>): Procedures => ({
  timeline: procedure({
    summary: 'List states, oldest first, cut to the period',
    description,
    route: 'GET /states/timeline',
    paged: true,
    relations: [{ on: 'Vehicle', field: 'state_timeline', args }],
  })
    .input(ScopeInput.extend(page))
    .output(z.array(StatePeriod))
    .query(async ({ ctx, input }) =>
      statePeriods(ctx, needs.db, await resolveScope(needs, ctx.caller, input), needs.clock.now(), input),
    ),

  daily: procedure({
    summary: 'List the states of one day',
    route: 'GET /states/daily',
    paged: true,
    relations: [{ on: 'Vehicle', field: 'daily_states', args }],
  })
    .input(
      z.object({
        ...fleetFilter,
        date: DateInput.optional().describe('By default today'),
        timezone: dateRange.timezone,
        ...page,
      }),
    )
    .output(z.array(StatePeriod))
    .query(async ({ ctx, input }) => {
      const now = needs.clock.now();
      const date =
        input.date ?? localDate(now, input.timezone ?? (await needs.settings.timezoneOf(ctx.caller.userId)));
      const scope = await resolveScope(needs, ctx.caller, { ...input, start_date: date, end_date: date });
      return statePeriods(ctx, needs.db, scope, now, input);
    }),

  summary: procedure({
    summary: 'Total the time spent in each state',
    description,
    route: 'GET /states/summary',
    relations: [{ on: 'Vehicle', field: 'state_summary', args }],
  })
    .input(ScopeInput)
    .output(StateSummary)
    .query(async ({ ctx, input }) =>
      timeByState(needs.db, await resolveScope(needs, ctx.caller, input), needs.clock.now()),
    ),
});
