import { localDate } from '../../../domain/calendar.js';
import { nextRunAt } from '../../../domain/cron.js';
import { describeTotals } from '../../../domain/digest.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import { visibleVehicleIds } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { summarise } from '../../insight/index.js';
import type { Notice } from '../deliveries/outbox.js';
import type { Schedule } from './schema.js';

type Row = Schedule & { owner_id: number; next_run_at: string };

/** Safe on any number of replicas at once. Runs that downtime missed become one. */
export async function runDueSchedules(services: Services): Promise<void> {
  const now = services.clock.now();
  const rows = await services.db.query<Row>(
    `select schedules.* from schedules left join user_settings using (owner_id)
     where next_run_at <= $1 or (next_run_at is not null and document->>'timezone' <> timezone)`,
    [formatTimestamp(now)],
  );
  for (const row of rows)
    await advance(services, row, now).catch((error) =>
      services.log.error({ err: error, schedule: row.id }, 'A schedule failed and will be tried again'),
    );
}

/** Sends the digest when it is due, and works out the next run in the owner's present time zone. */
async function advance(services: Services, row: Row, now: Micros): Promise<void> {
  const { timezone } = await services.settings.of(row.owner_id);
  const notice = toMicros(row.next_run_at) <= now ? await digest(services, row, now) : null;
  await services.db.transaction(async (tx) => {
    // Only one replica finds the run that it read still standing.
    const won = await tx.query(
      `update schedules set next_run_at = $4, timezone = $5, last_run_at = coalesce($6, last_run_at)
       where id = $1 and next_run_at = $2 and cron = $3 returning id`,
      [
        row.id,
        row.next_run_at,
        row.cron,
        nextRunAt(row.cron, timezone, now),
        timezone,
        notice && formatTimestamp(now),
      ],
    );
    if (notice && won.length > 0) await services.outbox.enqueue(tx, notice);
  });
  services.outbox.wake();
}

async function digest(services: Services, row: Row, now: Micros): Promise<Notice | null> {
  const caller = await services.directory.callerFor(row.owner_id);
  if (!caller) return null;
  const { timezone, units } = await services.settings.of(row.owner_id);
  const ids =
    row.vehicle_ids?.filter((id) => caller.vehicleIds?.has(id) ?? true) ?? visibleVehicleIds(caller);
  const period = { from: row.last_run_at ?? row.created_at, to: formatTimestamp(now) };
  const summary = await summarise(services, ids, period);
  const vehicleIds = summary.vehicles.map(({ vehicle_id }) => vehicle_id);
  const lines = [
    `${localDate(toMicros(period.from), timezone)} to ${localDate(now, timezone)}`,
    describeTotals(summary, units),
  ];
  return {
    ownerId: row.owner_id,
    channelIds: row.channel_ids,
    vehicleIds,
    event: 'digest',
    severity: 'info',
    title: row.name,
    text: lines.join('\n'),
    data: { schedule_id: row.id, ...period, ...summary },
  };
}
