import { carFrom, isOnAc } from '../../../domain/planning/control/index.js';
import { LEVEL_FIELDS } from '../../../domain/signals/readings.js';
import type { FieldName } from '../../../domain/signals/types.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import { idsOf, type VehicleStep } from '../../../signals/index.js';
import { AccessCache } from '../../accounts/index.js';
import { ChargePlanEntity, PlanRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { plansChanged, RUNNER, UNFINISHED } from './wake.js';

/** Older signals were imported or held up, and are no reason to act. */
const NEWS_FOR: Micros = 5 * MINUTE;

/** A run follows the level by its own clock. */
const EVENTS: FieldName[] = [
  'DetailedChargeState',
  'ChargeLimitSoc',
  'ChargeCurrentRequest',
  'FastChargerPresent',
];
/** For a car on the cable with no run, whose plugging in may have come too late to count. */
const SIGNS_OF_LIFE: FieldName[] = [...EVENTS, ...LEVEL_FIELDS, 'Location'];

/** Wakes the runner for cars with a plan. The others cost it a look at a set. */
export function planStep(needs: Needs<'db' | 'bus' | 'clock' | 'queue' | 'live' | 'signalLog'>): VehicleStep {
  const { db, live, signalLog, queue } = needs;
  const planned = new AccessCache<'all', Set<number>>(needs, async () => {
    const plans = await db.em().find(ChargePlanEntity, { enabled: true }, { fields: ['vehicle_id'] });
    return new Set(plans.map(({ vehicle_id }) => vehicle_id));
  });
  needs.bus.subscribe(plansChanged, () => planned.clear());

  return {
    async compute(passes) {
      const fresh = passes.filter(({ dirtyTo, now }) => dirtyTo !== null && dirtyTo >= now - NEWS_FOR);
      if (fresh.length === 0) return [];
      const ids = await planned.get('all');
      const cars = fresh.filter(({ vehicleId }) => ids.has(vehicleId));
      if (cars.length === 0) return [];
      await live.restore(idsOf(cars));
      const where = { ...UNFINISHED, vehicle_id: idsOf(cars), ended_at: null };
      const runs = await db.em().find(PlanRunEntity, where, { fields: ['vehicle_id'] });
      const reads = cars.map(({ vehicleId, dirtyFrom, now }) => {
        const running = runs.some(({ vehicle_id }) => vehicle_id === vehicleId);
        const fields = !running && isOnAc(carFrom(live.peek(vehicleId))) ? SIGNS_OF_LIFE : EVENTS;
        return { vehicleId, fields, from: Math.max(dirtyFrom ?? now, now - NEWS_FOR) };
      });
      const answers = await signalLog.readMany(reads, { limitPerField: 1, withoutImports: true });
      return answers
        .filter(({ found }) => found.size > 0)
        .map(({ vehicleId }) => ({ vehicleId, wakeAt: null }));
    },

    store: (tx, results) => queue.add(tx, RUNNER, idsOf(results)),
  };
}
