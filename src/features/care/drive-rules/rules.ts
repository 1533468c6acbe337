import { LockMode } from '@mikro-orm/postgresql';
import { defined, type Sql } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { DriveRuleEntity, type DriveRuleRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { type DriveRule, type DriveRuleInput, driveRule, ENDS } from './schema.js';

type Places = Partial<Pick<DriveRuleRow, `${(typeof ENDS)[number]}_${'geofence_id' | 'place'}`>>;

const deletedPlace = (row: Places, end: (typeof ENDS)[number]): string | null =>
  row[`${end}_geofence_id`] ? null : (row[`${end}_place`] ?? null);

const lacksPlace = (row: Places): boolean => ENDS.some((end) => deletedPlace(row, end) !== null);

/** Of each vehicle, in their order. */
export async function rulesOf(sql: Sql, vehicle_id: number | number[]): Promise<DriveRule[]> {
  const rows = await sql
    .em()
    .find(DriveRuleEntity, { vehicle_id }, { orderBy: { position: 'asc', id: 'asc' } });
  return rows.map((row) => ({
    ...row,
    enabled: row.enabled && !lacksPlace(row),
    deleted_start_place: deletedPlace(row, 'start'),
    deleted_end_place: deletedPlace(row, 'end'),
  }));
}

/** Numbers a vehicle's rules from 1 again, with `moved` at its place. */
async function arrange(tx: Sql, vehicleId: number, moved?: { id: number; position: number }): Promise<void> {
  const rules = await rulesOf(tx, vehicleId);
  const ids = rules.map(({ id }) => id).filter((id) => id !== moved?.id);
  if (moved) ids.splice(moved.position - 1, 0, moved.id);
  for (const { id, position } of rules)
    if (position !== ids.indexOf(id) + 1)
      await tx.update(DriveRuleEntity, { id }, { position: ids.indexOf(id) + 1 });
}

/** The columns for a change. Only another place ends the want of a deleted one. */
function columnsFor(
  old: Partial<DriveRuleRow>,
  input: Partial<DriveRuleInput>,
  fences: { id: number; name: string }[],
): Partial<DriveRuleRow> {
  const columns: Partial<DriveRuleRow> = defined({
    ...input,
    driver: input.driver === '' ? null : input.driver,
  });
  if (input.weekdays) columns.weekdays = [...new Set(input.weekdays)].sort();
  for (const end of ENDS) {
    const id = input[`${end}_geofence_id`];
    if (id === undefined) continue;
    const fence = fences.find((one) => one.id === id);
    if (id !== null && !fence) throw badField(`${end}_geofence_id`, "Expected a place of the car's owner");
    columns[`${end}_place`] = fence?.name ?? deletedPlace(old, end);
  }
  const rule = { ...old, ...columns };
  if (!rule.purpose && !rule.driver) throw badField('purpose', 'Expected a purpose or a driver to fill in');
  if ((rule.start_time ?? '00:00') === (rule.end_time ?? '24:00'))
    throw badField('end_time', 'Expected another time than the start');
  if (input.enabled && lacksPlace(rule))
    throw badField('enabled', 'A place that it needs was deleted. Choose another before switching it on');
  return lacksPlace(old) ? { enabled: false, ...columns } : columns;
}

async function placed(tx: Sql, { id, vehicle_id, position }: DriveRuleRow): Promise<DriveRule> {
  await arrange(tx, vehicle_id, { id, position });
  return (await rulesOf(tx, vehicle_id)).find((rule) => rule.id === id) ?? driveRule.missing();
}

export async function addRule(
  { db, geofences }: Needs<'db' | 'geofences'>,
  vehicle_id: number,
  input: DriveRuleInput,
): Promise<DriveRule> {
  const columns = columnsFor({}, input, await geofences.forVehicle(vehicle_id));
  return db.transaction(async (tx) => {
    const position = (await tx.em().count(DriveRuleEntity, { vehicle_id })) + 1;
    return placed(
      tx,
      await tx.insert(DriveRuleEntity, { vehicle_id, name: input.name, position, ...columns }),
    );
  });
}

export async function changeRule(
  { db, geofences }: Needs<'db' | 'geofences'>,
  id: number,
  changes: Partial<DriveRuleInput>,
): Promise<DriveRule> {
  const { vehicle_id } = (await db.em().findOne(DriveRuleEntity, id)) ?? driveRule.missing();
  const fences = await geofences.forVehicle(vehicle_id);
  return db.transaction(async (tx) => {
    const lockMode = LockMode.PESSIMISTIC_WRITE;
    const old = (await tx.em().findOne(DriveRuleEntity, id, { lockMode })) ?? driveRule.missing();
    const [row = old] = await tx.update(DriveRuleEntity, { id }, columnsFor(old, changes, fences));
    return placed(tx, row);
  });
}

export function deleteRule(db: Sql, id: number): Promise<void> {
  return db.transaction(async (tx) => {
    const { vehicle_id } = (await tx.em().findOne(DriveRuleEntity, id)) ?? driveRule.missing();
    await tx.em().nativeDelete(DriveRuleEntity, id);
    await arrange(tx, vehicle_id);
  });
}
