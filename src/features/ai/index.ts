import type { Ai } from './ai.js';

export type { Redacted } from '../../domain/redaction.js';
export { Ai } from './ai.js';
export { providerNonsense } from './faults.js';
export { aiRouter } from './router.js';
export type { Conversation, Message, ModelTool } from './types.js';

declare module '../../platform/services.js' {
  interface Services {
    /** The only way to the model provider. */
    ai: Ai;
  }
}
