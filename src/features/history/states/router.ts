import { z } from 'zod';
import { addDays, localDate, startOfDay } from '../../../domain/calendar.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  cursorPaging,
  Id,
  type Procedures,
  periodInMicros,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { DateInput, dateRange, FLEET, fleetFilter, vehicle } from '../../accounts/index.js';
import { StateEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { StateSpan } from '../timeline/schema.js';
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
        date: DateInput.optional().describe('By default today, unless a period is given. A period cuts it'),
        ...dateRange,
        ...page,
      }),
    )
    .output(z.array(StatePeriod))
    .query(async ({ ctx, input }) => {
      const now = needs.clock.now();
      const asked = await resolveScope(needs, ctx.caller, input);
      const date = input.date ?? (asked.from || asked.to ? undefined : localDate(now, asked.zone));
      if (!date) return statePeriods(ctx, needs.db, asked, now, input);
      const { from = -Infinity, to = Infinity } = periodInMicros(asked);
      const start = Math.max(from, startOfDay(date, asked.zone));
      const end = Math.min(to, startOfDay(addDays(date, 1), asked.zone));
      const vehicleIds = start < end ? asked.vehicleIds : [];
      const day = { ...asked, vehicleIds, from: formatTimestamp(start), to: formatTimestamp(end) };
      return statePeriods(ctx, needs.db, day, now, input);
    }),

  latest: procedure({
    summary: "Get a vehicle's latest state, and when it began",
    description: 'Null for a vehicle without history.',
    route: 'GET /vehicles/{vehicle_id}/states/latest',
    access: can.read(vehicle),
    relations: [{ on: 'Vehicle', field: 'latest_state', args }],
  })
    .input(z.object({ vehicle_id: Id }))
    .output(StateSpan.nullable())
    .query(({ input: { vehicle_id } }) =>
      needs.db.em().findOne(StateEntity, { vehicle_id }, { orderBy: { started_at: 'desc' } }),
    ),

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
