import type { Redis } from 'ioredis';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import { restored, resync } from '../../platform/bus/index.js';
import type { Platform } from '../../platform/platform.js';
import type { RecurringJob } from '../../platform/scheduler.js';
import { signalsErased, vehicleDeleted } from '../topics.js';
import type { LiveState, LiveValues } from './live-state.js';

/** Live events wait while a write is put together. */
const VEHICLES_PER_WRITE = 50;

/** The names and values for HSET. */
function hashEntries(values: LiveValues, fields: Iterable<string>): string[] {
  const entries: string[] = [];
  let time = { ts: Number.NaN, text: '' };
  for (const field of fields) {
    const held = values.get(field);
    if (!held) continue;
    if (held.ts !== time.ts) time = { ts: held.ts, text: formatTimestamp(held.ts) };
    entries.push(field, `{"value":${JSON.stringify(held.value)},"ts":"${time.text}"}`);
  }
  return entries;
}

/** Copies live state to the Redis hashes `live:{vehicle id}` once a second, for other programs to read. */
export function liveMirror({ bus }: Pick<Platform, 'bus'>, live: LiveState, redis: Redis): RecurringJob {
  /** By vehicle, the fields to write. */
  const changed = new Map<number, Set<string> | 'all'>();
  const mirrored = new Set<number>();
  let outdated = new Set<number>();
  bus.subscribe(restored, () => {
    outdated = new Set(mirrored);
    for (const id of mirrored) changed.set(id, 'all');
  });
  bus.subscribe(signalsErased, ({ vehicleIds }) => {
    for (const id of vehicleIds) {
      outdated.add(id);
      changed.set(id, 'all');
    }
  });
  // What live state restores after a gap is not announced, so the next change writes everything.
  const whole = new Set<number>();
  bus.subscribe(resync, () => whole.clear());
  live.onChange((changes) => {
    for (const { vehicleId, field } of changes) {
      const fields = changed.get(vehicleId);
      if (!fields) changed.set(vehicleId, whole.has(vehicleId) ? new Set([field]) : 'all');
      else if (fields !== 'all') fields.add(field);
    }
  });
  bus.subscribe(vehicleDeleted, ({ id }) => changed.set(id, 'all'));

  async function write(due: [number, Set<string> | 'all'][]): Promise<void> {
    const pipeline = redis.pipeline();
    for (const [id, fields] of due) {
      const values = live.peek(id);
      const entries = hashEntries(values, fields === 'all' ? values.keys() : fields);
      mirrored.add(id);
      if (fields === 'all') whole.add(id);
      if (outdated.delete(id) || values.size === 0) pipeline.del(`live:${id}`);
      if (entries.length === 0) continue;
      pipeline.hset(`live:${id}`, ...entries, (_error, added) => {
        // A field that Redis lacked may mean that it lost the whole hash.
        if (added && fields !== 'all') changed.set(id, 'all');
      });
    }
    const failure = (await pipeline.exec())?.find(([error]) => error)?.[0];
    if (!failure) return;
    for (const [id] of due) changed.set(id, 'all');
    throw failure;
  }

  return {
    name: 'live-mirror',
    every: SECOND,
    run: async () => {
      const ids = [...changed.keys()];
      for (let start = 0; start < ids.length && redis.status === 'ready'; start += VEHICLES_PER_WRITE) {
        const some = ids.slice(start, start + VEHICLES_PER_WRITE);
        await live.restore(some);
        const due = some.map((id): [number, Set<string> | 'all'] => [id, changed.get(id) ?? 'all']);
        for (const id of some) changed.delete(id);
        await write(due);
      }
    },
  };
}
