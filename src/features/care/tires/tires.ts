import { ratio, sum } from '../../../domain/battery/index.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { badField } from '../../../platform/procedure/index.js';
import { type Totals, withTotals } from '../../history/index.js';
import { MountingEntity, type MountingRow, TireSetEntity } from '../entities.js';
import { type TireSet, tireSet } from './schema.js';

/** Newest first, each ended by the next at the latest. */
async function mountingsOf(db: Sql, vehicle_id: number): Promise<MountingRow[]> {
  const rows = await db.em().find(MountingEntity, { vehicle_id }, { orderBy: { mounted_at: 'desc' } });
  return rows.map((row, index) => {
    const ends = [row.removed_at, rows[index - 1]?.mounted_at].flatMap((time) => time ?? []);
    return { ...row, removed_at: ends.sort((a, b) => toMicros(a) - toMicros(b))[0] ?? null };
  });
}

function useOf(totals: Totals[]): Pick<TireSet, 'distance_m' | 'efficiency_wh_per_m'> {
  const distance = sum(
    totals,
    (one) => (one.distance_m ?? 0) + one.unseen_distance_m + one.distance_correction_m,
  );
  const measured = totals.flatMap(({ energy_used_wh: wh, efficiency_wh_per_km: perKm }) =>
    wh && perKm ? { wh, metres: (1000 * wh) / perKm } : [],
  );
  return {
    distance_m: distance === 0 && totals.some((one) => one.distance_m === null) ? null : distance,
    efficiency_wh_per_m: ratio(
      sum(measured, ({ wh }) => wh),
      sum(measured, ({ metres }) => metres),
    ),
  };
}

/** The one on the car first. */
export async function listTireSets(db: Sql, vehicle_id: number): Promise<TireSet[]> {
  const sets = await db.em().find(TireSetEntity, { vehicle_id }, { orderBy: { id: 'asc' } });
  const windows = (await mountingsOf(db, vehicle_id)).map((row) => ({
    ...row,
    vehicleIds: [vehicle_id],
    from: row.mounted_at,
    to: row.removed_at ?? undefined,
  }));
  const totals = await withTotals(db, windows);
  return sets
    .map((set) => {
      const own = totals.filter(({ tire_set_id }) => tire_set_id === set.id);
      const mountings = own.map((one) => ({ ...one, ...useOf([one]) }));
      return { ...set, ...useOf(own), mounted: own.some(({ removed_at }) => removed_at === null), mountings };
    })
    .sort((a, b) => Number(b.mounted) - Number(a.mounted));
}

async function vehicleOf(db: Sql, id: number): Promise<number> {
  return ((await db.em().findOne(TireSetEntity, id)) ?? tireSet.missing()).vehicle_id;
}

export async function getTireSet(db: Sql, id: number): Promise<TireSet> {
  return (await listTireSets(db, await vehicleOf(db, id))).find((set) => set.id === id) ?? tireSet.missing();
}

export async function mount(
  db: Sql,
  now: Micros,
  input: { tire_set_id: number; mounted_at?: string | undefined; removed_at?: string | undefined },
): Promise<void> {
  const from = input.mounted_at ? toMicros(input.mounted_at) : now;
  const to = input.removed_at ? toMicros(input.removed_at) : null;
  if (from > now) throw badField('mounted_at', 'Expected a time that is not in the future');
  if (to !== null && (to <= from || to > now))
    throw badField('removed_at', 'Expected a time between the mounting and now');
  const added = await db.insertIfNew(MountingEntity, {
    tire_set_id: input.tire_set_id,
    vehicle_id: await vehicleOf(db, input.tire_set_id),
    mounted_at: formatTimestamp(from),
    removed_at: to === null ? null : formatTimestamp(to),
  });
  if (!added) throw badField('mounted_at', 'Expected another time, since a set was put on at this one');
}

export function deleteTireSet(db: Sql, id: number): Promise<void> {
  return db.transaction(async (tx) => {
    const mountings = await mountingsOf(tx, await vehicleOf(tx, id));
    // The set before it must not take over its distance.
    for (const [index, { id: before, removed_at }] of mountings.entries())
      if (mountings[index - 1]?.tire_set_id === id)
        await tx.update(MountingEntity, { id: before }, { removed_at });
    await tx.em().nativeDelete(TireSetEntity, id);
  });
}
