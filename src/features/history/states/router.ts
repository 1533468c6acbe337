import { z } from 'zod';
import { localDate } from '../../../domain/calendar.js';
import { can, paging, procedure, router } from '../../../platform/procedure/index.js';
import { DateInput, dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../totals/scope.js';
import { StatePeriod, StateSummary, spansOf, timeByState } from './spans.js';

const common = { tag: 'States', access: can.read(...FLEET) };
const args = { vehicle_id: 'id' };
const page = paging(1000, 10_000);
const description = "Without a start, from 30 days before each vehicle's latest change of state.";

export const statesRouter = router({
  timeline: procedure({
    ...common,
    summary: 'List states, oldest first, cut to the period',
    description,
    route: 'GET /states/timeline',
    relations: [{ on: 'Vehicle', field: 'state_timeline', args }],
  })
    .input(ScopeInput.extend(page))
    .output(z.array(StatePeriod))
    .query(async ({ ctx, input }) =>
      spansOf(ctx.services, await resolveScope(ctx.services, ctx.caller, input), input),
    ),

  daily: procedure({
    ...common,
    summary: 'List the states of one day',
    route: 'GET /states/daily',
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
      const date =
        input.date ??
        localDate(
          ctx.services.clock.now(),
          (await resolveDates(ctx.services.settings, ctx.caller, input)).zone,
        );
      const scope = await resolveScope(ctx.services, ctx.caller, {
        ...input,
        start_date: date,
        end_date: date,
      });
      return spansOf(ctx.services, scope, input);
    }),

  summary: procedure({
    ...common,
    summary: 'Total the time spent in each state',
    description,
    route: 'GET /states/summary',
    relations: [{ on: 'Vehicle', field: 'state_summary', args }],
  })
    .input(ScopeInput)
    .output(StateSummary)
    .query(async ({ ctx, input }) =>
      timeByState(ctx.services, await resolveScope(ctx.services, ctx.caller, input)),
    ),
});
