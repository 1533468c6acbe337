import { type PollMemory, UNSEEN_CAR } from '../../domain/polling/index.js';
import type { Sql } from '../../platform/database/index.js';
import type { Relay } from './relay/schema.js';

// What a polling round reads and writes for the whole fleet, every few seconds.

export interface LinkedVehicle {
  vehicleId: number;
  vin: string;
  userId: number;
  relay: Relay | null;
}

/**
 * Per vehicle the best link: one that works, then one whose account lists the car, then the owner's.
 * Open mode's install owns what nobody does.
 */
const bestLinks = (condition: string): string => `
  select distinct on (v.id) v.id as "vehicleId", v.vin, l.owner_id as "userId", l.relay
  from vehicles v join vendor_links l
    on l.owner_id = coalesce(v.owner_id, (select id from users where subject is null limit 1))
    or l.id in (select link_id from synced_vehicles where vehicle_id = v.id)
  where ${condition}
  order by v.id, l.access_token is null,
    l.id not in (select link_id from synced_vehicles where vehicle_id = v.id),
    l.owner_id is distinct from v.owner_id, l.id`;

export function findLinkedVehicles(db: Sql): Promise<LinkedVehicle[]> {
  return db.query(
    bestLinks('l.access_token is not null and v.id in (select vehicle_id from synced_vehicles)'),
  );
}

/** Also of a vehicle that was never synced, and also a link that no longer works. */
export async function findBestLink(db: Sql, vehicleId: number): Promise<LinkedVehicle | undefined> {
  return (await db.query<LinkedVehicle>(bestLinks('v.id = $1'), [vehicleId]))[0];
}

/** Of these vehicles, or of all. */
export async function loadMemories(db: Sql, vehicleIds: number[] | null): Promise<Map<number, PollMemory>> {
  const rows = await db.query<{ vehicle_id: number; memory: PollMemory }>(
    'select vehicle_id, memory from poll_memories where $1::int[] is null or vehicle_id = any($1)',
    [vehicleIds],
  );
  return new Map(rows.map((row) => [row.vehicle_id, { ...UNSEEN_CAR, ...row.memory }]));
}

/** Passes over vehicles that were deleted meanwhile. */
export async function saveMemories(
  db: Sql,
  cars: readonly { vehicleId: number; memory: PollMemory }[],
): Promise<void> {
  if (cars.length === 0) return;
  await db.query(
    `insert into poll_memories (vehicle_id, memory)
     select id, memory::jsonb from unnest($1::int[], $2::text[]) given (id, memory) join vehicles using (id)
     for key share of vehicles
     on conflict (vehicle_id) do update set memory = excluded.memory`,
    [cars.map(({ vehicleId }) => vehicleId), cars.map(({ memory }) => JSON.stringify(memory))],
  );
}
