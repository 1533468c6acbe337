import type { Coordinates } from '../../../domain/signals/types.js';
import { type Located, type PlaceServices, placeColumns } from './naming.js';

const BATCH = 1000;
const ENDS = ['start_', 'end_'];
const KINDS = [
  { kind: 'drive', table: 'drives', prefixes: ENDS, columns: ['start_place', 'end_place', 'end_place_key'] },
  { kind: 'gap', table: 'gaps', prefixes: ENDS, columns: ['start_place', 'end_place'] },
  { kind: 'charge', table: 'charges', prefixes: [''], columns: ['place'] },
];

type Row = Located & Record<string, unknown> & { id: number; started_at: string };

/** Names the vehicles' stored records again: all of them, or those with an end in the address cell at `near`. */
export async function renamePlaces(
  services: PlaceServices,
  vehicleIds: number[],
  near?: Coordinates,
): Promise<void> {
  const { db } = services;
  for (const vehicleId of vehicleIds) {
    for (const { kind, table, prefixes, columns } of KINDS) {
      const coordinates = prefixes.map((end) => `${end}latitude, ${end}longitude`);
      const isNear = prefixes.map(
        (end) => `(abs(${end}latitude - $4) < 1e-4 and abs(${end}longitude - $5) < 1e-4)`,
      );
      let rows: Row[] = [];
      do {
        const last = rows.at(-1);
        rows = await db.query<Row>(
          `select '${kind}' as kind, vehicle_id, id, digest, started_at, ended_at, ${coordinates.join()}, ${columns.join()}
           from ${table} where vehicle_id = $1 and (started_at, id) > ($2, $3)
             and ($4::float8 is null or ${isNear.join(' or ')})
           order by started_at, id limit ${BATCH}`,
          [vehicleId, last?.started_at ?? '-infinity', last?.id ?? 0, near?.latitude, near?.longitude],
        );
        const named = await placeColumns(services, rows);
        const changed = rows.flatMap((row, index) =>
          columns.some((name) => row[name] !== named[index]?.[name])
            ? [{ id: row.id, digest: row.digest, ...named[index] }]
            : [],
        );
        if (changed.length === 0) continue;
        // A row whose digest has moved on was computed again meanwhile, and named then.
        await db.query(
          `update ${table} stored set ${columns.map((name) => `${name} = named.${name}`).join()}
           from json_populate_recordset(null::${table}, $2) named
           where stored.vehicle_id = $1 and stored.id = named.id and stored.digest = named.digest`,
          [vehicleId, JSON.stringify(changed)],
        );
      } while (rows.length === BATCH);
    }
  }
}
