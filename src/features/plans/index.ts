import { DAY } from '../../domain/time.js';
import { restored } from '../../platform/bus/index.js';
import { accessChanged, dependences, settingsChanged } from '../accounts/index.js';
import type { Module } from '../module.js';
import { geofenceChanged } from '../places/index.js';
import { priceChanges } from '../prices/index.js';
import { chargePauses } from '../rules/index.js';
import { beforeVehicleDeleted } from '../vehicles/index.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import { chargePlanningRouter } from './planning/router.js';
import { planDependence } from './plans/dependence.js';
import { Plans } from './plans/plans.js';
import { chargePlansRouter } from './plans/router.js';
import { Runner } from './runs/runner.js';
import { doubtRuns, isPaused } from './runs/runs.js';
import { Situations } from './runs/situations.js';
import { planStep } from './runs/step.js';
import { RUNNER, wakeAllRuns, wakeForPrices } from './runs/wake.js';
import { MeterTopic } from './solar/meter-topic.js';
import { solarRouter } from './solar/router.js';
import { whatIfRouter } from './what-if/router.js';

export * from './entities.js';
export { ChargePlanInput } from './plans/schema.js';
export { addPastRuns } from './runs/runs.js';

export interface Planning {
  chargePlans: Plans;
}

export function plans(needs: Needs): Module<Planning> {
  const chargePlans = new Plans(needs);
  const situations = new Situations(needs);
  const runner = new Runner(needs, situations);
  const meterTopic = new MeterTopic(needs);
  return {
    services: { chargePlans },
    entities,
    routers: {
      chargePlans: chargePlansRouter(needs, chargePlans, situations),
      chargeWhatIf: whatIfRouter(needs),
      chargePlanning: chargePlanningRouter(needs),
      solar: solarRouter(needs),
    },
    steps: [planStep(needs)],
    jobs: [{ kind: RUNNER, concurrency: 20, run: (id, signal) => runner.look(id, signal) }],
    hooks: [
      dependences.with(planDependence(needs, chargePlans)),
      priceChanges.with((change) => wakeForPrices(needs, change)),
      chargePauses.with(isPaused),
      beforeVehicleDeleted.with((id) => runner.withdraw(id)),
    ],
    recurring: [
      {
        name: 'charge-plan-review',
        every: DAY,
        wakeOn: [accessChanged, settingsChanged, geofenceChanged, restored],
        run: () => wakeAllRuns(needs),
      },
    ],
    settleRestored: doubtRuns,
    start: () => meterTopic.start(),
    stop: () => meterTopic.stop(),
  };
}
