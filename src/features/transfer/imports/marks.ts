import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { annotateAll, ChargeEntity, DriveEntity } from '../../history/index.js';
import { ImportCostEntity, ImportEntity } from '../entities.js';
import { storeCosts } from './carry-over.sql.js';
import { chargeFor, drivesFor, type Span } from './match.js';
import type { KeptMark } from './schema.js';
import type { SourceCost, SourceMark } from './source.js';
import { type ImportRow, saveImport } from './store.js';

// A list's costs and tags are kept with its import, and every later import of the car looks for their records
// again. So a list may come before the history that it is about.

type Recorded = Pick<RowOf<typeof DriveEntity>, 'id' | 'started_at' | 'ended_at'>;

const MOST_TAGS = 50;

function spanOf({ id, started_at, ended_at }: Recorded, fromM: number | null, toM: number | null): Span {
  const period: Span['period'] = [toMicros(started_at), toMicros(ended_at ?? started_at)];
  return { id, period, odometerM: fromM === null || toM === null ? null : [fromM, toM] };
}

const drivesOf = (db: Sql, vehicle_id: number) =>
  db
    .em()
    .find(
      DriveEntity,
      { vehicle_id },
      { fields: ['started_at', 'ended_at', 'start_odometer_m', 'end_odometer_m', 'tags'] },
    );

/** The imports that hold marks on the car, oldest first. */
async function listsOf(
  db: Sql,
  vin: string,
  vehicleId: number,
): Promise<{ row: ImportRow; marks: KeptMark[] }[]> {
  const where = { dry_run: false, status: { $nin: ['undoing', 'undone'] as ImportRow['status'][] } };
  const rows = await db.em().find(ImportEntity, where, { orderBy: { id: 'asc' } });
  return rows.flatMap((row) => {
    const { id, marks } = row.cars[vin] ?? {};
    return marks && id === vehicleId ? { row, marks } : [];
  });
}

/** The drives to which these marks gave their tags, as "12 Business". */
const tagsGivenBy = (marks: KeptMark[]): string[] =>
  marks.flatMap(({ tag, given = [] }) => given.map((id) => `${id} ${tag}`));

async function placeTags(db: Sql, vehicleId: number, marks: KeptMark[]): Promise<void> {
  const tagged = marks.filter(({ tag }) => tag);
  if (tagged.length === 0) return;
  const drives = await drivesOf(db, vehicleId);
  const tagsById = new Map(drives.map(({ id, tags }) => [id, tags]));
  const spans = drives.map((drive) => spanOf(drive, drive.start_odometer_m, drive.end_odometer_m));
  const imported = new Set(tagsGivenBy(tagged));
  for (const mark of tagged) {
    // A tag is given once, so that one which the user has taken off stays off.
    if (!mark.tag || mark.on?.some((id) => tagsById.has(id))) continue;
    mark.on = drivesFor(mark, spans);
    mark.given = [];
    for (const id of mark.on) {
      const tags = tagsById.get(id) ?? [];
      if (!tags.includes(mark.tag) && tags.length < MOST_TAGS) {
        tagsById.set(id, [...tags, mark.tag]);
        await annotateAll(db, { drive_ids: [id], tags: [...tags, mark.tag] });
        imported.add(`${id} ${mark.tag}`);
      }
      if (imported.has(`${id} ${mark.tag}`)) mark.given.push(id);
    }
  }
}

async function placeCosts(
  db: Sql,
  vin: string,
  vehicleId: number,
  importId: number,
  marks: KeptMark[],
): Promise<void> {
  const currency = marks.find(({ cost }) => cost)?.cost?.currency;
  if (!currency) return;
  const fields = ['started_at', 'ended_at', 'odometer_m'] as const;
  const charges = await db.em().find(ChargeEntity, { vehicle_id: vehicleId }, { fields });
  const spans = charges.map((charge) => spanOf(charge, charge.odometer_m, charge.odometer_m));
  const costs: SourceCost[] = [];
  for (const mark of marks) {
    if (!mark.cost) continue;
    const match = chargeFor(mark, spans);
    mark.on = match ? [match.id] : [];
    if (match) costs.push({ vin, startedAt: match.period[0], endedAt: match.period[1], ...mark.cost });
  }
  await db.em().nativeDelete(ImportCostEntity, { import_id: importId, vehicle_id: vehicleId });
  await storeCosts(db, { importId, vehicleId, currency }, costs);
}

/** `currency` is that of the costs that name none. An attempt that resumes finds its marks kept already. */
export async function keepMarks(
  db: Sql,
  row: ImportRow,
  vin: string,
  currency: string,
  all: SourceMark[],
): Promise<void> {
  const marks = all.flatMap(({ vin: car, cost, ...mark }): KeptMark[] =>
    car === vin ? [{ ...mark, ...(cost && { cost: { ...cost, currency: cost.currency ?? currency } }) }] : [],
  );
  const car = row.cars[vin];
  if (car && !car.marks && marks.length > 0)
    await saveImport(db, row, { cars: { ...row.cars, [vin]: { ...car, marks } } });
}

/** Puts the marks of all the car's lists on its records. `current` is the import in hand. */
export function placeMarks(db: Sql, current: ImportRow, vin: string, vehicleId: number): Promise<void> {
  return db.transaction(async (tx) => {
    const lists = await listsOf(tx, vin, vehicleId);
    await placeTags(
      tx,
      vehicleId,
      lists.flatMap(({ marks }) => marks),
    );
    for (const { row, marks } of lists) {
      await placeCosts(tx, vin, vehicleId, row.id, marks);
      await tx.em().nativeUpdate(ImportEntity, { id: row.id }, { cars: row.cars });
      if (row.id === current.id) current.cars = row.cars;
    }
  });
}

/** Takes off the tags that only this import gave. */
export async function removeTags(db: Sql, row: ImportRow, vin: string, vehicleId: number): Promise<void> {
  const own = new Set(tagsGivenBy(row.cars[vin]?.marks ?? []));
  if (own.size === 0) return;
  for (const other of await listsOf(db, vin, vehicleId))
    if (other.row.id !== row.id) for (const given of tagsGivenBy(other.marks)) own.delete(given);
  for (const { id, tags } of await drivesOf(db, vehicleId)) {
    const kept = tags.filter((tag) => !own.has(`${id} ${tag}`));
    if (kept.length < tags.length) await annotateAll(db, { drive_ids: [id], tags: kept });
  }
}

export function countTagged({ cars }: ImportRow): number {
  return Object.values(cars).flatMap(({ marks = [] }) => marks.filter(({ tag, on }) => tag && on?.length))
    .length;
}

/** Remarks on the marks that are still without a record. */
export function describeWaiting(vin: string, marks: KeptMark[]): string[] {
  const waiting = marks.filter(({ on }) => !on?.length);
  const kinds = [
    ['drive', 'tags', waiting.filter(({ tag }) => tag)],
    ['charge', 'costs', waiting.filter(({ cost }) => cost)],
  ] as const;
  return kinds.flatMap(([record, what, { 0: first, length }]) => {
    if (!first?.periods[0]) return [];
    const day = formatTimestamp(first.periods[0][0]).slice(0, 10);
    return `${vin}: no ${record} was found for ${length} of the list's ${what}, such as one of ${day}. They are kept, and are added when you import that history. If you have, check the time zone.`;
  });
}
