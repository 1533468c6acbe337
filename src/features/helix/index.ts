import { MINUTE } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { Ai } from './ai/ai.js';
import { aiRouter } from './ai/router.js';
import { pruneChat } from './chat/proposals.js';
import { chatbotRouter } from './chat/router.js';
import { aiRulesRouter } from './drafts/rules-router.js';
import { summariesRouter } from './drafts/summaries-router.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import { Tools } from './tools/tools.js';

export * from './entities.js';
export type { Tool, Tools } from './tools/tools.js';

export interface Helix {
  ai: Ai;
  tools: Tools;
}

export function helix(needs: Needs): Module<Helix> {
  const parts = { ...needs } as unknown as Services;
  const ai = new Ai(parts);
  const tools = new Tools(needs.offers);
  Object.assign(parts, { ai, tools });
  return {
    services: { ai, tools },
    entities,
    routers: { chatbot: chatbotRouter, summaries: summariesRouter, aiRules: aiRulesRouter, ai: aiRouter },
    recurring: [
      needs.config.AI_FEATURES.includes('chat') && {
        name: 'chat-expiry',
        every: MINUTE,
        exclusive: true,
        run: () => pruneChat(parts),
      },
    ],
  };
}
