import type { Module } from '../module.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import { Plans } from './plans/plans.js';
import { chargePlansRouter } from './plans/router.js';
import { MeterTopic } from './solar/meter-topic.js';
import { solarRouter } from './solar/router.js';

export * from './entities.js';
export { ChargePlanInput } from './plans/schema.js';

export function plans(needs: Needs): Module {
  const chargePlans = new Plans(needs);
  const meterTopic = new MeterTopic(needs);
  return {
    entities,
    routers: {
      chargePlans: chargePlansRouter(needs, chargePlans),
      solar: solarRouter(needs),
    },
    start: () => meterTopic.start(),
    stop: () => meterTopic.stop(),
  };
}
