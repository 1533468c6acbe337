import { codeOf, defineError } from '../../../domain/errors.js';
import { topicIds } from '../../../domain/teslamate/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { badField, type Caller } from '../../../platform/procedure/index.js';
import { listVehicleIds } from '../../../signals/index.js';
import { ImportTeslaMateIdEntity } from '../../transfer/index.js';
import { TeslaMateIdEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { TeslaMateId, TeslaMateIdChoice } from './schema.js';

const idTaken = defineError('teslamate_id_taken', 409, "Another car has this id in TeslaMate's topics.");
const UNIQUE_VIOLATION = '23505';

async function readKept(db: Sql): Promise<Map<number, number>> {
  const rows = await db.em().findAll(TeslaMateIdEntity);
  return new Map(rows.map(({ vehicle_id, topic_id }) => [vehicle_id, topic_id]));
}

/** By vehicle. The newest import's counts. */
async function readImported(db: Sql): Promise<Map<number, number>> {
  const rows = await db.em().findAll(ImportTeslaMateIdEntity, { orderBy: { import_id: 'asc' } });
  return new Map(rows.map(({ vehicle_id, teslamate_id }) => [vehicle_id, teslamate_id]));
}

export async function readTopicIds(db: Sql, vehicleIds: number[]): Promise<Map<number, number>> {
  return topicIds(vehicleIds, await readKept(db));
}

export async function listIds(db: Sql, vehicleIds: number[] | null): Promise<TeslaMateId[]> {
  const [kept, imported] = [await readKept(db), await readImported(db)];
  return [...topicIds(await listVehicleIds(db, vehicleIds), kept)].map(([vehicle_id, topic_id]) => ({
    vehicle_id,
    imported_id: imported.get(vehicle_id) ?? null,
    keep: kept.has(vehicle_id),
    topic_id,
  }));
}

/** Another car makes way only if it is the caller's own, and does not keep the id itself. */
export async function chooseId(
  { db, directory }: Needs<'db' | 'directory'>,
  caller: Caller,
  { vehicle_id, keep, id }: TeslaMateIdChoice,
): Promise<void> {
  if (!keep) {
    if (id !== undefined) throw badField('id', 'is only for a car that keeps its id');
    await db.em().nativeDelete(TeslaMateIdEntity, { vehicle_id });
    return;
  }
  const cars = await listIds(db, null);
  const own = cars.find((car) => car.vehicle_id === vehicle_id);
  if (own?.keep && id === undefined) return;
  const topic_id = id ?? own?.imported_id;
  if (!topic_id) throw badField('id', "is needed, since no import has noted this car's id in TeslaMate");
  const holder = cars.find((car) => car !== own && car.topic_id === topic_id);
  if (holder?.keep) throw idTaken(`Another car already keeps the id ${topic_id}.`);
  if (holder && !(await directory.may(caller, holder.vehicle_id, 'owner')))
    throw idTaken(`A car that is not yours has the id ${topic_id}. Its owner can give it another.`);
  try {
    await db
      .em()
      .upsert(
        TeslaMateIdEntity,
        { vehicle_id, topic_id, typed: id !== undefined },
        { onConflictFields: ['vehicle_id'] },
      );
  } catch (error) {
    throw codeOf(error) === UNIQUE_VIOLATION ? idTaken() : error;
  }
}

/** An id that came from an import goes with the last import that has noted it. */
export async function dropUnnotedIds(db: Sql, vehicleIds: number[]): Promise<void> {
  const kept = await db.em().find(TeslaMateIdEntity, { vehicle_id: vehicleIds, typed: false });
  for (const { vehicle_id, topic_id } of kept) {
    const noted = await db.em().count(ImportTeslaMateIdEntity, { vehicle_id, teslamate_id: topic_id });
    if (noted === 0) await db.em().nativeDelete(TeslaMateIdEntity, { vehicle_id, topic_id, typed: false });
  }
}
