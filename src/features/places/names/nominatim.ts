import { z } from 'zod';
import type { Coordinates } from '../../../domain/signals/types.js';
import { formatTimestamp, HOUR, type Micros, SECOND } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { changeInstall } from '../../../platform/install.js';
import { VERSION } from '../../../platform/package.js';
import { AddressEntity, AddressRequestEntity } from '../entities.js';
import { type NamingNeeds, renamePlaces } from './naming.js';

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

/** Puts the next lookup off until `to`, if it is due by `dueBy`. The turn is kept across restarts and replicas. */
function deferLookups(sql: Sql, to: string, dueBy: string): Promise<boolean> {
  const $or = [{ next_address_lookup_at: null }, { next_address_lookup_at: { $lte: dueBy } }];
  return changeInstall(sql, { next_address_lookup_at: to }, { $or });
}

/** Looks up one queued address, if it is time. */
export async function lookUpNextAddress(needs: NamingNeeds, stopping?: AbortSignal): Promise<void> {
  const { db, config, clock } = needs;
  if (!config.NOMINATIM_URL) return;
  const inFuture = (span: Micros): string => formatTimestamp(clock.now() + Math.round(span));
  const due = { due_at: { $lte: inFuture(0) } };
  const next = await db.em().findOne(AddressRequestEntity, due, { orderBy: { due_at: 'asc' } });
  const interval = lookupInterval(config.NOMINATIM_URL, config.NOMINATIM_INTERVAL_S);
  if (!next || !(await deferLookups(db, inFuture(interval), inFuture(0)))) return;
  const { cell } = next;
  const [latitude, longitude] = cell.split(',').map(Number) as [number, number];
  const point = { latitude, longitude };

  try {
    if ((await db.em().count(AddressEntity, { cell })) === 0) {
      const label = await fetchLabel(config.NOMINATIM_URL, point, stopping).catch(async (error) => {
        const later = inFuture(PAUSE_AFTER_FAILURE);
        if (!stopping?.aborted) await deferLookups(db, later, later);
        throw error;
      });
      await db.em().upsert(AddressEntity, { cell, label }, { onConflictAction: 'ignore' });
    }
    const vehicleIds = (await db.em().find(AddressRequestEntity, { cell })).map((one) => one.vehicle_id);
    await renamePlaces(needs, vehicleIds, point);
    await db.em().nativeDelete(AddressRequestEntity, { cell, vehicle_id: vehicleIds });
  } catch (error) {
    if (stopping?.aborted) return;
    // To the back of the queue, so that one bad point holds up no others.
    await db.update(AddressRequestEntity, { cell }, { due_at: inFuture(PAUSE_AFTER_FAILURE) });
    throw error;
  }
}
