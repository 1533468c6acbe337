import { type PollMemory, UNSEEN_CAR } from '../../../domain/polling/index.js';
import type { Sql } from '../../../platform/database/index.js';

/** Of these vehicles, or of all. */
export async function loadMemories(db: Sql, vehicleIds: number[] | null): Promise<Map<number, PollMemory>> {
  const rows = await db.query<{ vehicle_id: number; memory: string }>(
    'select vehicle_id, memory::text from poll_memories where $1::int[] is null or vehicle_id = any($1)',
    [vehicleIds],
  );
  return new Map(rows.map((row) => [row.vehicle_id, { ...UNSEEN_CAR, ...JSON.parse(row.memory) }]));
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
