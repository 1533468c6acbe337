import { MINUTE } from '../../domain/time.js';
import type { Module } from '../module.js';
import { Ai } from './ai/ai.js';
import { aiRouter } from './ai/router.js';
import { pruneChat } from './chat/proposals.js';
import { chatbotRouter } from './chat/router.js';
import { aiRulesRouter, summariesRouter } from './drafts/router.js';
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
  const ai = new Ai(needs);
  const tools = new Tools(needs.offers);
  const parts = { ...needs, ai, tools };
  return {
    services: { ai, tools },
    entities,
    routers: {
      chatbot: chatbotRouter(parts),
      summaries: summariesRouter(parts),
      aiRules: aiRulesRouter(parts),
      ai: aiRouter(ai),
    },
    recurring: [
      needs.config.AI_FEATURES.includes('chat') && {
        name: 'chat-expiry',
        every: MINUTE,
        exclusive: true,
        run: () => pruneChat(needs),
      },
    ],
  };
}
