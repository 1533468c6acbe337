import type { Module } from '../module.js';
import * as entities from './entities.js';
import { Feed } from './events/feed.js';
import { eventsRouter } from './events/router.js';
import { homeAssistantJob } from './home-assistant/publisher.js';
import type { Needs } from './needs.js';
import { teslamateApiRouter } from './teslamate-api/router.js';

export function integrations(needs: Needs): Module {
  const { HOME_ASSISTANT_ENABLED, TESLAMATE_MQTT_ENABLED } = needs.config;
  return {
    entities,
    routers: {
      events: eventsRouter(new Feed(needs)),
      teslamateApi: teslamateApiRouter(needs),
    },
    recurring: [(HOME_ASSISTANT_ENABLED || TESLAMATE_MQTT_ENABLED) && homeAssistantJob(needs)],
  };
}
