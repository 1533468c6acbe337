import { HOUR, MINUTE } from '../../domain/time.js';
import { onSchedule } from '../../platform/schedules.js';
import { dependences } from '../accounts/index.js';
import type { Module } from '../module.js';
import { Channels } from './channels/channels.js';
import { keepChannels } from './channels/keep.js';
import { channelsRouter } from './channels/router.js';
import { cancelPending, deliver } from './deliveries/deliver.js';
import { Outbox } from './deliveries/outbox.js';
import { deliveriesRouter } from './deliveries/router.js';
import { digestDependence } from './digests/dependence.js';
import { Digests } from './digests/digests.js';
import { digestsRouter } from './digests/router.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';

export { exportedConfig, importedConfig } from './channels/config.js';
export { storeQuietHours } from './channels/quiet-hours.js';
export { ChannelInput, channel, PreferencesInput, QuietHoursInput } from './channels/schema.js';
export { ScheduleInput } from './digests/schema.js';
export * from './entities.js';

export interface Notify {
  channels: Channels;
  outbox: Outbox;
  digests: Digests;
}

export function notify(needs: Needs): Module<Notify> {
  const channels = new Channels(needs);
  const outbox = new Outbox(needs);
  const digests = new Digests({ ...needs, outbox });
  return {
    services: { channels, outbox, digests },
    entities,
    routers: {
      deliveries: deliveriesRouter(needs),
      schedules: digestsRouter(needs, digests),
      channels: channelsRouter(needs, channels),
    },
    hooks: [dependences.with(digestDependence(needs, digests))],
    jobs: [{ kind: 'outbox', concurrency: Infinity, run: (id, signal) => deliver(needs, id, signal) }],
    recurring: [
      onSchedule(needs, needs.settings, {
        name: 'schedules',
        every: MINUTE / 4,
        entity: entities.DigestEntity,
        prepare: (row) => digests.prepare(row),
      }),
      { name: 'notification-retention', every: HOUR, exclusive: true, run: () => outbox.prune() },
    ],
    keepLive: keepChannels(needs),
    settleRestored: cancelPending,
  };
}
