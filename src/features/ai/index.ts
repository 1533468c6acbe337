import type { Ai } from './ai.js';

export { Ai } from './ai.js';
export { aiRouter } from './router.js';
export type { Conversation } from './types.js';

declare module '../../platform/services.js' {
  interface Services {
    /** The only way to the model provider. */
    ai: Ai;
  }
}
