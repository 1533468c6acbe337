import { z } from 'zod';
import {
  can,
  cursorPaging,
  listOrder,
  type Procedures,
  procedureWith,
  slicePage,
} from '../../../platform/procedure/index.js';
import { FLEET } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { reasonsAt } from './attention.js';
import { clustersOf } from './clusters.js';
import { type Finder, VehicleFilter } from './finding.js';
import {
  ATTENTION_REASONS,
  CURRENT_STATES,
  FleetSummary,
  VehicleAttention,
  VehicleCluster,
} from './schema.js';

const procedure = procedureWith({ tag: 'Vehicles' });

const BY_URGENCY = listOrder('attention', { reason: 'int asc', value: 'number? asc', id: 'int asc' });

function zeros<Name extends string>(names: readonly Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, 0])) as Record<Name, number>;
}

/** The fleet at a glance, in replies that do not grow with it. */
export const overviewRouter = ({ clock }: Needs<'clock'>, finder: Finder): Procedures => ({
  summary: procedure({
    summary: 'Count vehicles, by state and by what needs attention',
    route: 'GET /fleet/summary',
    access: can.read(...FLEET),
  })
    .input(VehicleFilter.extend({ with_ids: z.boolean().optional().describe('Also name the vehicles') }))
    .output(FleetSummary)
    .query(async ({ ctx, input }) => {
      const found = await finder.find(ctx.caller, input);
      const states = zeros([...CURRENT_STATES, 'unknown']);
      const attention = zeros(['any', ...ATTENTION_REASONS]);
      const now = clock.now();
      for (const { listed } of found) {
        const reasons = reasonsAt(listed.concerns, now);
        states[listed.car.state ?? 'unknown']++;
        if (reasons.length > 0) attention.any++;
        for (const reason of reasons) attention[reason]++;
      }
      const ids = input.with_ids ? found.map(({ listed }) => listed.car.id).sort((a, b) => a - b) : null;
      return { count: found.length, states, attention, ids };
    }),

  attention: procedure({
    summary: 'List the vehicles that need attention, each with its reasons',
    description: 'By their most pressing reason. The lowest battery, and the longest silence, come first.',
    route: 'GET /fleet/attention',
    paged: true,
    access: can.read(...FLEET),
  })
    .input(VehicleFilter.extend(cursorPaging(100)))
    .output(z.array(VehicleAttention))
    .query(async ({ ctx, input }) => {
      const { attention = 'any' } = input;
      const now = clock.now();
      const rows = (await finder.find(ctx.caller, { ...input, attention })).map(
        ({ listed: { car, concerns } }) => {
          const reasons = reasonsAt(concerns, now);
          const reason = attention === 'any' ? reasons[0] : attention;
          const since = concerns.find(([one]) => one === reason)?.[1] ?? null;
          const value = reason === 'low_battery' ? car.battery_level : since;
          return {
            id: car.id,
            reason: reason ? ATTENTION_REASONS.indexOf(reason) : 0,
            value,
            car,
            reasons,
          };
        },
      );
      return (await slicePage(ctx, BY_URGENCY, input, rows)).map(({ car, reasons }) => ({
        vehicle_id: car.id,
        name: car.display_name ?? car.vin,
        reasons,
        battery_level: car.battery_level,
        last_seen_at: car.last_seen_at,
      }));
    }),

  clusters: procedure({
    summary: 'Gather the vehicles in an area into clusters, for a map',
    description: 'There are at most 64, however many vehicles. Without an area, all that have a position.',
    route: 'GET /fleet/clusters',
    access: can.read(...FLEET),
  })
    .input(VehicleFilter)
    .output(z.array(VehicleCluster))
    .query(async ({ ctx, input }) =>
      clustersOf(
        (await finder.find(ctx.caller, input)).map(({ listed }) => listed.car),
        input,
      ),
    ),
});
