import DataLoader from 'dataloader';
import type { Context, RequestInfo } from './gate.js';

/**
 * Makes a read of one key from a read of many. The calls that resolve one GraphQL relation for a list of
 * parents become a single load; any other call loads at once. `load` answers in the order of its keys.
 */
export function batched<Key, Value, Ctx extends Context = Context>(
  load: (ctx: Ctx, keys: readonly Key[]) => Promise<Value[]>,
): (ctx: Ctx, key: Key) => Promise<Value> {
  const loaders = new WeakMap<RequestInfo, DataLoader<Key, Value>>();
  return async (ctx, key) => {
    if (!ctx.relation) return (await load(ctx, [key]))[0] as Value;
    let loader = loaders.get(ctx.request);
    if (!loader) {
      loader = new DataLoader((keys) => load(ctx, keys), { cache: false, batchScheduleFn: setImmediate });
      loaders.set(ctx.request, loader);
    }
    return loader.load(key);
  };
}
