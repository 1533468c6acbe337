import { LockMode } from '@mikro-orm/postgresql';
import { localDate } from '../../../domain/calendar.js';
import { type Standing, standingOf } from '../../../domain/care/reminders.js';
import { formatTimestamp } from '../../../domain/time.js';
import { type Unit, unitsOf } from '../../../domain/units.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import { displayName, VehicleEntity } from '../../../signals/index.js';
import { INSTALL_USER_ID } from '../../accounts/index.js';
import { odometerIn } from '../car.js';
import { ReminderEntity, type ReminderRow } from '../entities.js';
import type { Needs } from '../needs.js';

const WAITING = { done: false, notified_at: null };
const DAY_NAME = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

const isNear = ({ status }: Standing): boolean => status === 'soon' || status === 'due';

function whenDue({ due_on, due_odometer_m }: ReminderRow, { fromSi, label }: Unit): string {
  const day = due_on === null ? [] : `on ${DAY_NAME.format(new Date(due_on))}`;
  const reading =
    due_odometer_m === null ? [] : `at ${Math.round(fromSi(due_odometer_m)).toLocaleString('en')} ${label}`;
  return [day, reading].flat().join(' or ');
}

/** The mark and the message commit together under the row's lock, so no restart or replica repeats one. */
export async function tellOwners(needs: Needs, stopping?: AbortSignal): Promise<void> {
  const { db, clock, live, settings, directory, outbox } = needs;
  const waiting = await db.em().find(ReminderEntity, WAITING, { orderBy: { id: 'asc' } });
  if (waiting.length === 0) return;
  const ids = [...new Set(waiting.map(({ vehicle_id }) => vehicle_id))];
  const cars = new Map((await db.em().find(VehicleEntity, { id: ids })).map((car) => [car.id, car]));
  await live.restore(ids);

  const nameOf = ({ id }: ReminderRow): string => `reminder ${id}`;
  await forEachSettled(waiting, { nameOf, stopping }, async (found) => {
    const car = cars.get(found.vehicle_id);
    if (!car) return;
    const ownerId = car.owner_id ?? found.author_id ?? INSTALL_USER_ID;
    const own = await settings.of(ownerId);
    const standing = (row: ReminderRow): Standing =>
      standingOf(row, localDate(clock.now(), own.timezone), odometerIn(live.peek(car.id)));
    if (!isNear(standing(found))) return;
    const caller = await directory.callerFor(ownerId);
    if (!caller || !(await directory.may(caller, car.id, 'viewer'))) return;

    await db.transaction(async (tx) => {
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      const row = await tx.em().findOne(ReminderEntity, { id: found.id, ...WAITING }, { lockMode });
      if (!row || !isNear(standing(row))) return;
      await tx.update(ReminderEntity, { id: row.id }, { notified_at: formatTimestamp(clock.now()) });
      const { id: reminder_id, vehicle_id, due_on, due_odometer_m } = row;
      await outbox.enqueue(tx, {
        ownerId,
        channelIds: null,
        vehicleId: vehicle_id,
        event: 'reminder',
        severity: 'info',
        title: `${displayName(car, live.peek(car.id)) ?? car.vin}: ${row.title}`,
        text: `${row.title} is due ${whenDue(row, unitsOf(own).distance)}.`,
        data: { reminder_id, vehicle_id, due_on, due_odometer_m, ...standing(row) },
      });
    });
  });
}
