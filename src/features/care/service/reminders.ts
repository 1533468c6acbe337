import { LockMode } from '@mikro-orm/postgresql';
import { standingOf } from '../../../domain/care/reminders.js';
import { addMonths } from '../../../domain/months.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { type CarNeeds, carNow } from '../car.js';
import { ReminderEntity, type ReminderRow } from '../entities.js';
import { type Reminder, type ReminderInput, reminder } from './schema.js';

type Car = Awaited<ReturnType<typeof carNow>>;
type Due = Pick<ReminderRow, 'due_on' | 'due_odometer_m'>;

const URGENCY = ['due', 'soon', 'upcoming', 'done'];

const describe = (row: ReminderRow, { today, odometer }: Car): Reminder => ({
  ...row,
  ...standingOf(row, today, odometer),
});

export async function listReminders(needs: CarNeeds, vehicle_id: number): Promise<Reminder[]> {
  const orderBy = [{ due_on: 'asc' }, { due_odometer_m: 'asc' }, { id: 'asc' }] as const;
  const rows = await needs.db.em().find(ReminderEntity, { vehicle_id }, { orderBy: [...orderBy] });
  const car = await carNow(needs, vehicle_id);
  return rows
    .map((row) => describe(row, car))
    .sort((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
}

/** An interval without a first time counts from now. */
function dueOf(given: Partial<ReminderInput>, { today, odometer }: Car): Due {
  const due_on = given.due_on ?? (given.every_months ? addMonths(today, given.every_months) : null);
  const next = given.every_m && odometer !== null ? odometer + given.every_m : null;
  const due_odometer_m = given.due_odometer_m ?? next;
  if (given.every_m && due_odometer_m === null)
    throw badField('due_odometer_m', 'Expected a reading, since the car has not reported its odometer');
  if (due_on === null && due_odometer_m === null)
    throw badField('due_on', 'Expected a date, an odometer reading or an interval');
  return { due_on, due_odometer_m };
}

export async function addReminder(
  needs: CarNeeds,
  author_id: number,
  input: ReminderInput & { vehicle_id: number },
): Promise<Reminder> {
  const car = await carNow(needs, input.vehicle_id);
  return describe(await needs.db.insert(ReminderEntity, { ...input, ...dueOf(input, car), author_id }), car);
}

/** With another date or reading it is open again, and its owner has yet to be told. */
export async function changeDue(
  tx: Sql,
  old: ReminderRow,
  changes: Partial<ReminderRow>,
): Promise<ReminderRow> {
  const { due_on, due_odometer_m } = { ...old, ...changes };
  const moved = due_on !== old.due_on || due_odometer_m !== old.due_odometer_m;
  const afresh = moved ? { notified_at: null, done: false } : {};
  const [row] = await tx.update(ReminderEntity, { id: old.id }, { ...afresh, ...changes });
  return row ?? reminder.missing();
}

export async function changeReminder(
  needs: CarNeeds,
  id: number,
  changes: Partial<ReminderInput>,
): Promise<Reminder> {
  const { vehicle_id } = (await needs.db.em().findOne(ReminderEntity, id)) ?? reminder.missing();
  const car = await carNow(needs, vehicle_id);
  return needs.db.transaction(async (tx) => {
    const lockMode = LockMode.PESSIMISTIC_WRITE;
    const old = (await tx.em().findOne(ReminderEntity, id, { lockMode })) ?? reminder.missing();
    const given = defined(changes);
    return describe(await changeDue(tx, old, { ...given, ...dueOf({ ...old, ...given }, car) }), car);
  });
}

export async function getReminder(needs: CarNeeds, id: number): Promise<Reminder> {
  const row = (await needs.db.em().findOne(ReminderEntity, id)) ?? reminder.missing();
  return describe(row, await carNow(needs, row.vehicle_id));
}
