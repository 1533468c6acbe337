export { DeliveryFailure, type Outgoing } from './message.js';
export { exportedConfig, importedConfig } from './portable.js';
export { accepts } from './preferences.js';
export { heldUntil } from './quiet-hours.js';
export { channelsRouter } from './router.js';
export { ChannelInput, type ChannelRow, channel, PreferencesInput, QuietHoursInput } from './schema.js';
export { minIntervalOf, send } from './send.js';
