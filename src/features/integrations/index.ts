import type { Module } from '../module.js';
import { afterImportReverted } from '../transfer/index.js';
import * as entities from './entities.js';
import { Feed } from './events/feed.js';
import { eventsRouter } from './events/router.js';
import { BrokerCheck } from './home-assistant/controls/broker-check.js';
import { keepConsent } from './home-assistant/controls/consent.js';
import { homeAssistantRouter } from './home-assistant/controls/router.js';
import { homeAssistantJob } from './home-assistant/publisher.js';
import type { Needs } from './needs.js';
import { dropUnnotedIds } from './teslamate/ids.js';
import { teslamateIdsRouter } from './teslamate/router.js';
import { teslamateApiRouter } from './teslamate-api/router.js';

export function integrations(needs: Needs): Module {
  const { HOME_ASSISTANT_ENABLED, TESLAMATE_MQTT_ENABLED } = needs.config;
  const broker = new BrokerCheck(needs);
  return {
    entities,
    keepLive: keepConsent,
    routers: {
      events: eventsRouter(new Feed(needs)),
      homeAssistant: homeAssistantRouter(needs, broker),
      teslamateApi: teslamateApiRouter(needs),
      teslamateIds: teslamateIdsRouter(needs),
    },
    recurring: [(HOME_ASSISTANT_ENABLED || TESLAMATE_MQTT_ENABLED) && homeAssistantJob(needs, broker)],
    hooks: [afterImportReverted.with((vehicleIds) => dropUnnotedIds(needs.db, vehicleIds))],
  };
}
