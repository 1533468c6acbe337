import { HOUR, MINUTE } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { channelsRouter } from './channels/router.js';
import { Outbox } from './deliveries/outbox.js';
import { pruneDeliveries } from './deliveries/retention.js';
import { deliveriesRouter } from './deliveries/router.js';
import { schedulesRouter } from './digests/router.js';
import { runDueSchedules } from './digests/run.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';

export { exportedConfig, importedConfig } from './channels/portable.js';
export {
  ChannelInput,
  type ChannelRow,
  channel,
  PreferencesInput,
  QuietHoursInput,
} from './channels/schema.js';
export { Schedule, ScheduleInput } from './digests/schema.js';
export * from './entities.js';

export interface Notify {
  outbox: Outbox;
}

export function notify(needs: Needs): Module<Notify> {
  const parts = { ...needs } as unknown as Services;
  const outbox = new Outbox(needs);
  Object.assign(parts, { outbox });
  return {
    services: { outbox },
    entities,
    routers: { deliveries: deliveriesRouter, schedules: schedulesRouter, channels: channelsRouter },
    recurring: [
      { name: 'schedules', every: MINUTE / 4, run: () => runDueSchedules(parts) },
      { name: 'notification-retention', every: HOUR, exclusive: true, run: () => pruneDeliveries(parts) },
    ],
    legacyStart: () => outbox.start(parts),
    stop: () => outbox.stop(),
  };
}
