import { HOUR, SECOND } from '../../domain/time.js';
import type { Module } from '../module.js';
import { Changes } from './changes.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import { changesRouter } from './router.js';

export type { Follower } from './follower.js';
export type { ChangeQuery } from './query.js';
export { changesPublished, RECORD_TYPES, RecordChange, RecordType, USUAL_TYPES } from './schema.js';

export interface ChangeFeed {
  changes: Changes;
}

export function changes(needs: Needs): Module<ChangeFeed> {
  const feed = new Changes(needs);
  return {
    services: { changes: feed },
    entities,
    routers: { changes: changesRouter(feed) },
    recurring: [
      { name: 'change-publication', every: SECOND, run: () => feed.publish() },
      { name: 'change-streams', every: SECOND, run: async () => feed.tail.tick() },
      { name: 'change-retention', every: HOUR, exclusive: true, run: () => feed.prune() },
    ],
    stop: () => feed.tail.stop(),
    // Every cursor names a scope, so none outlives the restore.
    settleRestored: async (tx) => void (await tx.em().nativeDelete(entities.ScopeEntity, {})),
  };
}
