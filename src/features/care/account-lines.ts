import { z } from 'zod';
import { Currency } from '../../domain/tariffs/schema.js';
import type { Sql } from '../../platform/database/index.js';
import { DateInput, Id, TimeInput } from '../../platform/procedure/index.js';
import { rulesOf } from './drive-rules/rules.js';
import { DriveRuleInput } from './drive-rules/schema.js';
import {
  DriveRuleEntity,
  MountingEntity,
  ReminderEntity,
  ServiceEntity,
  TireSetEntity,
  VehicleLeaseEntity,
} from './entities.js';
import { LeaseInput } from './lease/schema.js';
import { ReminderInput, ServiceInput } from './service/schema.js';
import { TireSetInput } from './tires/schema.js';

const line = <Kind extends string>(kind: Kind) => ({ kind: z.literal(kind), vin: z.string() });
/** By the name that the export's settings give it. */
const Place = z.object({ name: z.string().min(1).max(200), deleted: z.boolean() }).nullable();

/** The lines of an account export. A reminder's `number` means something only within the file. */
export const CARE_LINES = [
  ReminderInput.extend({
    ...line('reminder'),
    number: Id,
    due_on: z.iso.date().nullable(),
    notified_at: TimeInput.nullable(),
    done: z.boolean(),
  }),
  ServiceInput.extend({ ...line('service'), done_on: DateInput, reminder: Id.nullable() }),
  TireSetInput.extend({
    ...line('tire_set'),
    mountings: z.array(z.object({ mounted_at: TimeInput, removed_at: TimeInput.nullable() })),
  }),
  LeaseInput.extend({ ...line('lease'), currency: Currency }),
  DriveRuleInput.omit({ position: true, start_geofence_id: true, end_geofence_id: true }).extend({
    ...line('drive_rule'),
    start_place: Place,
    end_place: Place,
  }),
] as const;
export type CareLine = z.infer<(typeof CARE_LINES)[number]>;

export const isCareLine = (row: { kind: string }): row is CareLine =>
  CARE_LINES.some(({ shape }) => shape.kind.value === row.kind);

/** A vehicle's rows by the kind of line that they become. `places` are the user's geofences by name. */
export async function careTables(
  db: Sql,
  vehicle_id: number,
  places: ReadonlyMap<string, number>,
): Promise<[kind: string, rows: object[], columns: string[]][]> {
  const em = db.em();
  const oldestFirst = { orderBy: { id: 'asc' } } as const;
  const mountings = await em.find(MountingEntity, { vehicle_id }, { orderBy: { mounted_at: 'asc' } });
  const placeOf = (id: number | null, deleted: string | null): z.infer<typeof Place> => {
    const [name] = [...places].find(([, known]) => known === id) ?? [];
    if (name) return { name, deleted: false };
    return id === null && deleted === null ? null : { name: deleted ?? 'Unknown', deleted: true };
  };
  const rows = {
    reminder: (await em.find(ReminderEntity, { vehicle_id }, oldestFirst)).map((row, index) => ({
      ...row,
      number: index + 1,
    })),
    tire_set: (await em.find(TireSetEntity, { vehicle_id }, oldestFirst)).map((set) => ({
      ...set,
      mountings: mountings
        .filter(({ tire_set_id }) => tire_set_id === set.id)
        .map(({ mounted_at, removed_at }) => ({ mounted_at, removed_at })),
    })),
    lease: await em.find(VehicleLeaseEntity, { vehicle_id }),
    drive_rule: (await rulesOf(db, vehicle_id)).map((rule) => ({
      ...rule,
      start_place: placeOf(rule.start_geofence_id, rule.deleted_start_place),
      end_place: placeOf(rule.end_geofence_id, rule.deleted_end_place),
    })),
  };
  const service = (await em.find(ServiceEntity, { vehicle_id }, oldestFirst)).map((row) => ({
    ...row,
    reminder: rows.reminder.find(({ id }) => id === row.reminder_id)?.number,
  }));
  return CARE_LINES.map(({ shape }) => [
    shape.kind.value,
    { ...rows, service }[shape.kind.value],
    Object.keys(shape).filter((name) => name !== 'kind' && name !== 'vin'),
  ]);
}

/** Takes the first that matches out of the list, so that namesakes pair off one by one. */
function take<Row>(rows: Row[], matches: (row: Row) => boolean): Row | undefined {
  const index = rows.findIndex(matches);
  return index < 0 ? undefined : rows.splice(index, 1)[0];
}

/** What the vehicle has under the same name stays, so a second import adds nothing. */
export async function restoreCare(
  tx: Sql,
  vehicle_id: number,
  lines: CareLine[],
  { userId, places }: { userId: number; places: ReadonlyMap<string, number> },
): Promise<void> {
  const oldestFirst = { orderBy: { id: 'asc' } } as const;
  const had = {
    reminders: await tx.em().find(ReminderEntity, { vehicle_id }, oldestFirst),
    services: await tx.em().find(ServiceEntity, { vehicle_id }, oldestFirst),
    sets: await tx.em().find(TireSetEntity, { vehicle_id }, oldestFirst),
    rules: await rulesOf(tx, vehicle_id),
  };
  const reminderIds = new Map<number | null, number>();
  let position = had.rules.length;
  const idOf = (place: z.infer<typeof Place>): number | null =>
    place && !place.deleted ? (places.get(place.name) ?? null) : null;

  for (const row of lines) {
    if (row.kind === 'reminder') {
      const { kind: _, vin: __, number, ...values } = row;
      const known = take(had.reminders, ({ title }) => title === row.title);
      const { id } = known ?? (await tx.insert(ReminderEntity, { ...values, vehicle_id, author_id: userId }));
      reminderIds.set(number, id);
    } else if (row.kind === 'service') {
      const { kind: _, vin: __, reminder, ...values } = row;
      if (take(had.services, ({ title, done_on }) => title === row.title && done_on === row.done_on))
        continue;
      await tx.insert(ServiceEntity, { ...values, vehicle_id, reminder_id: reminderIds.get(reminder) });
    } else if (row.kind === 'tire_set') {
      const { name, notes, mountings } = row;
      const known = take(had.sets, (set) => set.name === name);
      const { id: tire_set_id } = known ?? (await tx.insert(TireSetEntity, { vehicle_id, name, notes }));
      for (const times of mountings)
        await tx.insertIfNew(MountingEntity, { ...times, vehicle_id, tire_set_id });
    } else if (row.kind === 'lease') {
      const { kind: _, vin: __, ...terms } = row;
      await tx.insertIfNew(VehicleLeaseEntity, { ...terms, vehicle_id });
    } else if (!take(had.rules, ({ name }) => name === row.name)) {
      const { kind: _, vin: __, start_place, end_place, ...values } = row;
      const start = { start_geofence_id: idOf(start_place), start_place: start_place?.name };
      const end = { end_geofence_id: idOf(end_place), end_place: end_place?.name };
      await tx.insert(DriveRuleEntity, { ...values, ...start, ...end, vehicle_id, position: ++position });
    }
  }
}
