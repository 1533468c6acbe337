import { HOUR, MINUTE } from '../../domain/time.js';
import { restored } from '../../platform/bus/index.js';
import { accessChanged } from '../accounts/index.js';
import { changesPublished } from '../changes/index.js';
import type { Module } from '../module.js';
import { DELIVERY_JOB, deliver, wakeEndpoints } from './deliver.js';
import { Deliveries } from './deliveries.js';
import { Endpoints } from './endpoints.js';
import * as entities from './entities.js';
import { keepEndpoints, resetEndpoints } from './keep.js';
import type { Needs } from './needs.js';
import { webhooksRouter } from './router.js';

export { type EventDefinition, WEBHOOK_EVENTS, WebhookEvent } from './events.js';

export function webhooks(needs: Needs): Module {
  const deliveries = new Deliveries(needs);
  return {
    entities,
    routers: { webhooks: webhooksRouter(new Endpoints(needs), deliveries) },
    jobs: [{ kind: DELIVERY_JOB, concurrency: Infinity, run: (id, signal) => deliver(needs, id, signal) }],
    recurring: [
      {
        name: 'webhook-events',
        every: MINUTE,
        wakeOn: [changesPublished, accessChanged, restored],
        run: () => wakeEndpoints(needs),
      },
      { name: 'webhook-retention', every: HOUR, exclusive: true, run: () => deliveries.prune() },
    ],
    keepLive: keepEndpoints(needs),
    settleRestored: resetEndpoints,
  };
}
