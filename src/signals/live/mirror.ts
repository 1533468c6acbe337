import type { Redis } from 'ioredis';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import type { Platform } from '../../platform/services.js';
import type { LiveState } from './live-state.js';

/** Copies live state to the Redis hashes `live:{vehicle id}` once a second, for other programs to read. */
export function mirrorLiveState({ bus, jobs }: Platform, live: LiveState, redis: Redis): void {
  let changed = new Set<number>();
  const mirrored = new Set<number>();
  let outdated = new Set<number>();
  bus.subscribe('restored', () => {
    outdated = new Set(mirrored);
    for (const id of mirrored) changed.add(id);
  });
  bus.subscribe('signalsErased', ({ vehicleIds }) => {
    for (const id of vehicleIds) {
      outdated.add(id);
      changed.add(id);
    }
  });
  live.onChange((changes) => {
    for (const { vehicleId } of changes) changed.add(vehicleId);
  });
  bus.subscribe('vehicleDeleted', ({ id }) => changed.add(id));

  jobs.start({
    name: 'live-mirror',
    every: SECOND,
    run: async () => {
      if (changed.size === 0 || redis.status !== 'ready') return;
      await live.restore(outdated);
      const vehicleIds = changed;
      changed = new Set();
      const pipeline = redis.pipeline();
      for (const id of vehicleIds) {
        const fields = [...live.peek(id)].flatMap(([field, { value, ts }]) => [
          field,
          JSON.stringify({ value, ts: formatTimestamp(ts) }),
        ]);
        mirrored.add(id);
        if (outdated.delete(id) || fields.length === 0) pipeline.del(`live:${id}`);
        if (fields.length > 0) pipeline.hset(`live:${id}`, fields);
      }
      const failure = (await pipeline.exec())?.find(([error]) => error)?.[0];
      if (!failure) return;
      for (const id of vehicleIds) changed.add(id);
      throw failure;
    },
  });
}
