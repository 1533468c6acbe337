export { DeliveryFailure, type Outgoing } from './message.js';
export { accepts } from './preferences.js';
export { heldUntil } from './quiet-hours.js';
export { channelsRouter } from './router.js';
export { type ChannelRow, channel } from './schema.js';
export { minIntervalOf, send } from './send.js';
