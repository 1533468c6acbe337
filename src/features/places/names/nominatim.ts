import { z } from 'zod';
import type { Coordinates } from '../../../domain/signals/types.js';
import { formatTimestamp, HOUR, type Micros, SECOND } from '../../../domain/time.js';
import { VERSION } from '../../../platform/package.js';
import type { PlaceServices } from './naming.js';
import { renamePlaces } from './rename.js';

const TIMEOUT_MS = 10_000;
const PAUSE_AFTER_FAILURE: Micros = HOUR / 4;

// "No address here" is an `error` with status 200.
const Answer = z.union([
  z.object({
    display_name: z.string(),
    name: z.string().nullish(),
    address: z.record(z.string(), z.string()).default({}),
  }),
  z.object({ error: z.string() }),
]);

/** OpenStreetMap's own server allows a recurring job four requests a minute. */
export function lookupInterval(url: string, seconds: number): Micros {
  return Math.max(seconds, new URL(url).hostname === 'nominatim.openstreetmap.org' ? 15 : 0) * SECOND;
}

async function fetchLabel(
  baseUrl: string,
  point: Coordinates,
  stopping?: AbortSignal,
): Promise<string | null> {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/reverse`;
  const query = { format: 'jsonv2', addressdetails: 1, lat: point.latitude, lon: point.longitude };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  const response = await fetch(url, {
    headers: { 'user-agent': `Voltrail/${VERSION} (self-hosted vehicle logger)` },
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stopping ? [stopping] : [])]),
  });
  const body = await response.json().catch(() => null);
  if (!response.ok) throw new Error(`Nominatim answered with status ${response.status}.`);
  const { data } = Answer.safeParse(body);
  if (!data) throw new Error('The answer from NOMINATIM_URL is not an address.');
  if ('error' in data) return null;
  const { road, house_number, city, town, village, hamlet } = data.address;
  const spot = data.name || (road && [road, house_number].filter(Boolean).join(' '));
  const label = spot
    ? [spot, city ?? town ?? village ?? hamlet].filter(Boolean).join(', ')
    : data.display_name;
  return label.replace(/\p{Cc}/gu, ' ').slice(0, 200);
}

/** Looks up one queued address, if it is time. The turn is kept in the database, across restarts and replicas. */
export async function lookUpNextAddress(services: PlaceServices, stopping?: AbortSignal): Promise<void> {
  const { db, config, clock } = services;
  if (!config.NOMINATIM_URL) return;
  const inFuture = (span: Micros): string => formatTimestamp(clock.now() + Math.round(span));
  const [next] = await db.query<{ cell: string }>(
    `update install set next_address_lookup_at = $2
     from (select cell from address_requests where due_at <= $1 order by due_at limit 1) request
     where next_address_lookup_at is null or next_address_lookup_at <= $1 returning cell`,
    [inFuture(0), inFuture(lookupInterval(config.NOMINATIM_URL, config.NOMINATIM_INTERVAL_S))],
  );
  if (!next) return;
  const { cell } = next;
  const [latitude, longitude] = cell.split(',').map(Number) as [number, number];
  const point = { latitude, longitude };

  if ((await db.query('select 1 from addresses where cell = $1', [cell])).length === 0) {
    try {
      const label = await fetchLabel(config.NOMINATIM_URL, point, stopping);
      await db.query('insert into addresses values ($1, $2) on conflict do nothing', [cell, label]);
    } catch (error) {
      if (stopping?.aborted) return;
      // To the back of the queue, so that one bad point holds up no others.
      await db.query(
        `with postponed as (update address_requests set due_at = $2 where cell = $1)
         update install set next_address_lookup_at = greatest(next_address_lookup_at, $2)`,
        [cell, inFuture(PAUSE_AFTER_FAILURE)],
      );
      throw error;
    }
  }
  const waiting = await db.query<{ vehicle_id: number }>(
    'select vehicle_id from address_requests where cell = $1',
    [cell],
  );
  const vehicleIds = waiting.map(({ vehicle_id }) => vehicle_id);
  await renamePlaces(services, vehicleIds, point).catch(async (error) => {
    await db.query('update address_requests set due_at = $2 where cell = $1', [
      cell,
      inFuture(PAUSE_AFTER_FAILURE),
    ]);
    throw error;
  });
  await db.query('delete from address_requests where cell = $1 and vehicle_id = any($2)', [cell, vehicleIds]);
}
