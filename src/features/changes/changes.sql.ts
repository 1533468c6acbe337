import type { RowOf, Sql } from '../../platform/database/index.js';
import type { Cursor } from './cursor.js';
import type { ChangeEntity } from './entities.js';
import type { RecordType } from './schema.js';

export type ChangeRow = RowOf<typeof ChangeEntity>;

export interface Selection {
  userId: number;
  types: readonly RecordType[];
  limit: number;
}

const PUBLISHED_AT_ONCE = 10_000;
/** Up to here each vehicle's index is read. Beyond it, the whole feed's is quicker. */
const FEW_VEHICLES = 20;

// A trip's totals are read off its drives and charges, so it changes with them.
const PUBLISH = `
  with taken as (
    delete from pending_changes where id in (select id from pending_changes order by id limit $1) returning *),
  noted as (
    select id, vehicle_id, owner_id, type, record_id, gone from taken
    union all select taken.id, trips.vehicle_id, 0, 'trip', trips.id, false from taken
      join trips on trips.vehicle_id = taken.vehicle_id and taken.type in ('drive', 'charge')
        and trips.started_at <= taken.started_at and taken.started_at < trips.ended_at),
  latest as (
    select distinct on (vehicle_id, owner_id, type, record_id) * from noted
    order by vehicle_id, owner_id, type, record_id, id desc),
  placed as (select *, $2 + row_number() over (order by id, type, record_id) as position from latest),
  written as (
    insert into changes (vehicle_id, owner_id, type, record_id, position, first_position, gone_at)
    select vehicle_id, owner_id, type, record_id, position, position, case when gone then $3::timestamptz end from placed
    on conflict (vehicle_id, owner_id, type, record_id)
    do update set position = excluded.position, gone_at = excluded.gone_at)
  update change_head set position = position + (select count(*) from placed)
  returning (select count(*) from taken) as taken`;

export async function anyPending(db: Sql): Promise<boolean> {
  return (await db.query('select 1 from pending_changes limit 1')).length > 0;
}

/**
 * Gives positions to changes that have committed, and says whether more are waiting. Positions are given under
 * one lock and only after the commit, so a slow transaction comes later in the feed and is never passed over.
 */
export function publishSome(db: Sql, now: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const head = await tx.queryOne<{ position: number }>('select position from change_head for update');
    const { taken } = await tx.queryOne<{ taken: number }>(PUBLISH, [PUBLISHED_AT_ONCE, head.position, now]);
    return taken === PUBLISHED_AT_ONCE;
  });
}

const WANTED = 'owner_id in (0, $1) and type = any($2) and (gone_at is null or position > $4)';

function parametersOf({ userId, types, limit }: Selection, { position, start }: Cursor): unknown[] {
  return [userId, types, limit, Math.max(position, start), position];
}

/** From the cursor up to `head`. Null is every vehicle. */
export function changesAfter(
  db: Sql,
  selection: Selection,
  cursor: Cursor,
  head: number,
  vehicleIds: number[] | null,
): Promise<ChangeRow[]> {
  const of = (vehicles: string): string =>
    `select * from changes where ${vehicles} and ${WANTED} and position > $5 and position <= $6
     order by position limit $3`;
  // The addition keeps the planner to the index that gives the order.
  const text =
    vehicleIds && vehicleIds.length <= FEW_VEHICLES
      ? `select found.* from unnest($7::int[]) car, lateral (${of('vehicle_id = car')}) found order by position limit $3`
      : of('($7::int[] is null or vehicle_id + 0 = any($7))');
  return db.query(text, [...parametersOf(selection, cursor), head, vehicleIds && [0, ...vehicleIds]]);
}

/** Of all users. */
export function everyChangeAfter(db: Sql, position: number, limit: number): Promise<ChangeRow[]> {
  return db.query('select * from changes where position > $1 order by position limit $2', [position, limit]);
}

/** The records of these vehicles that the cursor has passed, in an order that later changes do not disturb. */
export function recordsBefore(
  db: Sql,
  selection: Selection,
  cursor: Cursor,
  vehicleIds: number[],
): Promise<ChangeRow[]> {
  return db.query(
    `select found.* from unnest($6::int[]) with ordinality wanted (car, place), lateral (
       select * from changes where vehicle_id = car and ${WANTED} and first_position <= $5
         and first_position > case when car = $7 then $8::bigint else 0 end
       order by first_position limit $3) found
     order by place, first_position limit $3`,
    [
      ...parametersOf(selection, cursor),
      vehicleIds.filter((id) => id >= cursor.vehicle).sort((a, b) => a - b),
      cursor.vehicle,
      cursor.record,
    ],
  );
}

/** Forgets only what an earlier run declared too old, so that no read under way loses a deletion. */
export async function pruneDeletions(db: Sql, before: string): Promise<void> {
  await db.query('delete from changes where gone_at < $1 and position <= (select horizon from change_head)', [
    before,
  ]);
  await db.query(
    `update change_head set horizon = old.position
     from (select max(position + 0) as position from changes where gone_at < $1) old where old.position > horizon`,
    [before],
  );
}
