import type { Streaming } from './streaming.js';

declare module '../../platform/services.js' {
  interface Services {
    streaming: Streaming;
  }
}

export { startStreamUpkeep } from './background.js';
export { streamErrorsRouter } from './errors-router.js';
export { DEFAULT_FIELDS, estimateCost } from './fields.js';
export { streamingRouter } from './router.js';
export { Streaming } from './streaming.js';
export { telemetryServer } from './upstream.js';
