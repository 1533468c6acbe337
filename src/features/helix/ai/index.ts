import type { Ai } from './ai.js';

declare module '../../../platform/services.js' {
  interface Services {
    /** The only way to the model provider. */
    ai: Ai;
  }
}
