import type { Streaming } from './streaming.js';

declare module '../../../platform/services.js' {
  interface Services {
    streaming: Streaming;
  }
}
