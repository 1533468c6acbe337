import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Coordinates } from '../../../domain/signals/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { ChargingSession, Drive } from '../../history/index.js';
import { cellOf } from '../../places/index.js';
import { ACCOUNT_FORMAT, Originals } from './account-schema.js';
import { editsOf } from './edits.js';
import { exportSettings } from './settings-export.js';
import { jsonRow } from './signal-rows.js';
import { signalBatches } from './signals-file.js';
import { VERSIONS } from './versions.js';

interface Options {
  onProgress?: ((fraction: number) => void) | undefined;
}

type Row = Record<string, unknown>;

const withoutIds = (shape: object): string[] =>
  Object.keys(shape).filter((key) => !/^(vehicle_)?id$/.test(key));

/** A vehicle's rows, by the kind of line that they become. */
const TABLES = {
  drive: { from: 'drives', order: 'started_at', columns: withoutIds(Drive.shape) },
  charge: {
    from: 'charges',
    order: 'started_at',
    columns: [
      ...withoutIds(ChargingSession.shape),
      'manual_cost',
      'manual_currency',
      'billed_cost',
      'billed_currency',
    ],
  },
  bill: {
    from: 'billed_charges',
    order: 'started_at',
    columns: ['session', 'started_at', 'ended_at', 'amount', 'currency'],
  },
  trip: { from: 'trips', order: 'id', columns: ['name', 'started_at', 'ended_at'] },
  battery_baseline: { from: 'battery_baselines', order: 'vehicle_id', columns: ['capacity_wh'] },
};

/** Imported addresses, and the cached ones of the places where these records begin and end. */
async function addressesOf({ db }: Services, vehicleIds: number[]): Promise<Row[]> {
  const points = await db.query<Coordinates>(
    `select * from (
       select start_latitude as latitude, start_longitude as longitude from drives where vehicle_id = any($1)
       union select end_latitude, end_longitude from drives where vehicle_id = any($1)
       union select latitude, longitude from charges where vehicle_id = any($1)
     ) points where latitude is not null and longitude is not null order by 1, 2`,
    [vehicleIds],
  );
  const byCell = new Map(points.map((point) => [cellOf(point), point]));
  const rows = await db.query<{ cell: string; label: string }>(
    'select cell, label from addresses where cell = any($1) and label is not null order by cell',
    [[...byCell.keys()]],
  );
  const imported = await db.query<Row>(
    'select distinct latitude, longitude, label from import_addresses where vehicle_id = any($1) order by 1, 2, 3',
    [vehicleIds],
  );
  return [...imported, ...rows.map(({ cell, label }) => ({ ...byCell.get(cell), label }))];
}

async function* accountLines(
  services: Services,
  caller: Caller,
  { onProgress }: Options,
): AsyncGenerator<string> {
  const { db, directory, clock } = services;
  const counts: Record<string, number> = {};
  function lines(kind: string, rows: Row[]): string {
    if (rows.length > 0) counts[kind] = (counts[kind] ?? 0) + rows.length;
    return rows.map((row) => `${JSON.stringify({ kind, ...row })}\n`).join('');
  }

  const exported_at = formatTimestamp(clock.now());
  yield `${JSON.stringify({ format: ACCOUNT_FORMAT, version: VERSIONS.account, exported_at })}\n`;
  // The settings speak of all the user's cars, which a key for some of them must not learn about.
  if (!caller.key?.vehicleIds)
    yield lines('settings', [{ document: await exportSettings(services, caller) }]);

  const vehicleIds: number[] = [];
  const visible = await services.fleet.find(caller.vehicleIds ? { id: { $in: [...caller.vehicleIds] } } : {});
  for (const { id, vin, display_name } of visible) {
    // A user whose role only reads still takes their own cars along.
    if (!(await directory.may({ ...caller, role: 'member' }, id, 'owner'))) continue;
    vehicleIds.push(id);
    yield lines('vehicle', [{ vin, name: display_name }]);
    for (const [kind, { from, order, columns }] of Object.entries(TABLES)) {
      const rows = await db.query<Row>(`select * from ${from} where vehicle_id = $1 order by ${order}`, [id]);
      yield lines(
        kind,
        rows.map((row) => ({ vin, ...Object.fromEntries(columns.map((name) => [name, row[name]])) })),
      );
    }
    const edits = await editsOf(db, id);
    yield lines(
      'edit',
      edits.map((edit) => ({ vin, ...edit, originals: Originals.parse(edit.originals) })),
    );
  }
  yield lines('address', await addressesOf(services, vehicleIds));
  for await (const batch of signalBatches(services, { vehicleIds, onProgress })) {
    counts.signal = (counts.signal ?? 0) + batch.length;
    yield batch.map((signal) => `{"kind":"signal",${jsonRow(signal).slice(1)}\n`).join('');
  }
  yield `${JSON.stringify({ kind: 'end', counts })}\n`;
}

/** The caller's own vehicles and settings as gzipped JSON Lines. Shared vehicles stay out. */
export async function* accountFile(
  services: Services,
  caller: Caller,
  options: Options = {},
): AsyncGenerator<Uint8Array> {
  // The pipeline's errors surface where its last stream is read.
  yield* pipeline(accountLines(services, caller, options), createGzip(), () => {});
}
