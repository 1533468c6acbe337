import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { Feed } from './events/feed.js';
import { eventsRouter } from './events/router.js';
import { startHomeAssistant } from './home-assistant/lead.js';
import type { Needs } from './needs.js';

export interface Integrations {
  feed: Feed;
}

export function integrations(needs: Needs): Module<Integrations> {
  const parts = { ...needs } as unknown as Services;
  const feed = new Feed(needs);
  Object.assign(parts, { feed });
  return {
    services: { feed },
    routers: { events: eventsRouter },
    legacyStart: () => startHomeAssistant(parts),
  };
}
