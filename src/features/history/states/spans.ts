import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import { Id, periodBounds, Timestamp } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { VehicleState } from '../../vehicles/index.js';
import type { Scope } from '../totals/scope.js';

export const StatePeriod = z
  .object({
    vehicle_id: Id,
    state: VehicleState,
    start_time: Timestamp,
    end_time: Timestamp,
    ongoing: z.boolean().describe('The vehicle is still in this state'),
    duration_minutes: z.number(),
    duration_s: z.number(),
  })
  .meta({ id: 'StatePeriod' });
type StatePeriod = z.infer<typeof StatePeriod>;

export const StateSummary = z
  .object({
    driving_minutes: z.number(),
    charging_minutes: z.number(),
    sleeping_minutes: z.number(),
    idle_minutes: z.number(),
    offline_minutes: z.number(),
    driving_s: z.number(),
    charging_s: z.number(),
    sleeping_s: z.number(),
    idle_s: z.number(),
    offline_s: z.number(),
  })
  .meta({ id: 'StateSummary' });

// States never overlap, so only the last one to start before the period can reach into it.
const CLIPPED = `
  select spans.*, extract(epoch from end_time - start_time) as duration_s
  from unnest($1::int[]) wanted (id),
  lateral (
    select coalesce($2::timestamptz, max(started_at) - interval '720 hours') as since
    from states where vehicle_id = wanted.id and started_at < $3) period,
  lateral (
    select vehicle_id, state, ended_at is null as ongoing, greatest(started_at, since) as start_time,
      least(coalesce(ended_at, $4), $3) as end_time
    from states
    where vehicle_id = wanted.id and started_at < $3 and started_at >= coalesce(
      (select max(started_at) from states where vehicle_id = wanted.id and started_at <= since), since)
  ) spans
  where end_time > start_time`;

function parametersOf({ clock }: Services, { vehicleIds, from, to }: Scope): unknown[] {
  return [
    vehicleIds,
    from ? periodBounds({ from }).from : null,
    periodBounds({ to }).to,
    formatTimestamp(clock.now()),
  ];
}

export async function spansOf(
  services: Services,
  scope: Scope,
  page: { limit: number; offset: number },
): Promise<StatePeriod[]> {
  const rows = await services.db.query<Omit<StatePeriod, 'duration_minutes'>>(
    `${CLIPPED} order by start_time, vehicle_id limit $5 offset $6`,
    [...parametersOf(services, scope), page.limit, page.offset],
  );
  return rows.map((row) => ({ ...row, duration_minutes: row.duration_s / 60 }));
}

export async function timeByState(services: Services, scope: Scope): Promise<z.infer<typeof StateSummary>> {
  const rows = await services.db.query<{ state: StatePeriod['state']; seconds: number }>(
    `select state, sum(duration_s) as seconds from (${CLIPPED}) clipped group by state`,
    parametersOf(services, scope),
  );
  const seconds = (state: StatePeriod['state']): number =>
    rows.find((row) => row.state === state)?.seconds ?? 0;
  return {
    driving_minutes: seconds('driving') / 60,
    charging_minutes: seconds('charging') / 60,
    sleeping_minutes: seconds('asleep') / 60,
    idle_minutes: seconds('parked') / 60,
    offline_minutes: seconds('offline') / 60,
    driving_s: seconds('driving'),
    charging_s: seconds('charging'),
    sleeping_s: seconds('asleep'),
    idle_s: seconds('parked'),
    offline_s: seconds('offline'),
  };
}
