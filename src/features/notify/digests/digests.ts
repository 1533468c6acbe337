import { LockMode } from '@mikro-orm/postgresql';
import { localDate } from '../../../domain/calendar.js';
import { nextRunAt } from '../../../domain/cron.js';
import { describeTotals } from '../../../domain/digest.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import { unitsOf } from '../../../domain/units.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { stillMissing } from '../../accounts/index.js';
import { summarise } from '../../insight/index.js';
import type { Outbox } from '../deliveries/outbox.js';
import { DigestEntity, type DigestRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { type ScheduleInput, schedule } from './schema.js';

/** A key for some cars must not arrange a digest of the others. */
function withinKey(caller: Caller, ids: number[] | null): number[] | null {
  if (!caller.key?.vehicleIds) return ids;
  return [...(caller.vehicleIds ?? [])].filter((id) => ids?.includes(id) ?? true);
}

export class Digests {
  constructor(
    private readonly needs: Needs<'db' | 'clock' | 'directory' | 'settings'> & { outbox: Outbox },
  ) {}

  /** Stores a digest whose channels and cars have been checked. It uses only `tx`. */
  add(tx: Sql, owner_id: number, timezone: string, input: ScheduleInput): Promise<DigestRow> {
    const now = this.needs.clock.now();
    const next_run_at = input.enabled === false ? null : nextRunAt(input.cron, timezone, now);
    const created_at = formatTimestamp(now);
    return tx.insert(DigestEntity, { ...input, owner_id, timezone, next_run_at, created_at });
  }

  async create(caller: Caller, input: ScheduleInput): Promise<DigestRow> {
    const timezone = await this.needs.settings.timezoneOf(caller.userId);
    const vehicle_ids = withinKey(caller, input.vehicle_ids ?? null);
    return this.add(this.needs.db, caller.userId, timezone, { ...input, vehicle_ids });
  }

  async update(caller: Caller, id: number, input: Partial<ScheduleInput>): Promise<DigestRow> {
    const timezone = await this.needs.settings.timezoneOf(caller.userId);
    return this.needs.db.transaction(async (tx) => {
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      const old = (await tx.em().findOne(DigestEntity, id, { lockMode })) ?? schedule.missing();
      const { cron = old.cron, enabled = old.enabled, vehicle_ids = old.vehicle_ids } = input;
      // A change of anything else must not lose a run that is due.
      const retimed = cron !== old.cron || enabled !== old.enabled;
      const next_run_at = enabled ? nextRunAt(cron, timezone, this.needs.clock.now()) : null;
      const given = (ids?: number[] | null): boolean => ids === null || Boolean(ids?.length);
      const replaced = { channel: given(input.channel_ids), vehicle: given(input.vehicle_ids) };
      const missing = stillMissing(old.missing, replaced, enabled);
      const changes = { ...input, missing, vehicle_ids: withinKey(caller, vehicle_ids) };
      const [row] = await tx.update(
        DigestEntity,
        { id },
        retimed ? { ...changes, timezone, next_run_at } : changes,
      );
      return row ?? schedule.missing();
    });
  }

  /** Sums up the time since the last run, and gives the writes that send it. */
  async prepare(row: DigestRow): Promise<(tx: Sql) => Promise<void>> {
    const { clock, directory, settings, outbox } = this.needs;
    const caller = await directory.callerFor(row.owner_id);
    if (!caller) return async () => {};
    const own = await settings.of(row.owner_id);
    const { timezone } = own;
    const ids =
      row.vehicle_ids?.filter((id) => caller.vehicleIds?.has(id) ?? true) ?? visibleVehicleIds(caller);
    const period = { from: row.last_run_at ?? row.created_at, to: formatTimestamp(clock.now()) };
    const summary = await summarise(this.needs, ids, period);
    const dates = [period.from, period.to].map((time) => localDate(toMicros(time), timezone));
    return async (tx) => {
      await tx.em().nativeUpdate(DigestEntity, row.id, { last_run_at: period.to });
      await outbox.enqueue(tx, {
        ownerId: row.owner_id,
        channelIds: row.channel_ids,
        vehicleIds: summary.vehicles.map(({ vehicle_id }) => vehicle_id),
        event: 'digest',
        severity: 'info',
        title: row.name,
        text: `${dates.join(' to ')}\n${describeTotals(summary, unitsOf(own))}`,
        data: { schedule_id: row.id, ...period, ...summary },
      });
    };
  }
}
