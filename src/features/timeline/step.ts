import { project } from '../../domain/timeline/index.js';
import type { Services } from '../../platform/services.js';
import type { VehicleStep } from '../../signals/index.js';
import { replaceCheckpoints } from './checkpoints.js';
import { replay } from './replay.js';
import type { Rules } from './rules.js';
import type { Change } from './schema.js';
import { storeRecords } from './store.js';

/** A pass over years of imported history would otherwise flood every subscriber. */
const MOST_ANNOUNCED = 100;

function newest(changes: Change[]): Change[] {
  const byStart = changes.toSorted((a, b) => Date.parse(a.row.started_at) - Date.parse(b.row.started_at));
  return byStart.slice(-MOST_ANNOUNCED);
}

/** Keeps a vehicle's drives, charges, gaps and states equal to what the rules make of its log. */
export function timelineStep(
  services: Pick<Services, 'db' | 'signalLog' | 'bus' | 'timelineHooks'>,
  rules: Rules,
): VehicleStep {
  return async (pass) => {
    const { vehicleId, now } = pass;
    const { stretch, settled, checkpoints, state } = await replay(services, rules, pass);
    const present = stretch.to === null ? project(state, now, rules.thresholds) : null;
    const unsettled = present?.records.map((record) => ({ record, settledAt: null })) ?? [];
    const hooks = services.timelineHooks;
    const records = [...settled, ...unsettled];
    const extras = await hooks.enrich(
      vehicleId,
      records.map(({ record }) => record),
    );
    const computed = records.map((one, index) => ({ ...one, extra: extras[index] }));
    return {
      // A pass that stopped early has not looked at the present, so the next one does at once.
      wakeAt: present ? present.wakeAt : now,
      commit: async (tx) => {
        await replaceCheckpoints(tx, vehicleId, rules.version, stretch, checkpoints);
        const changes = await storeRecords(tx, vehicleId, stretch, computed, hooks.mergeListeners);
        if (present && (changes.some(({ kind }) => kind === 'state') || present.vehicleState === null)) {
          await tx.query(
            'update vehicles set state = $2, updated_at = now() where id = $1 and state is distinct from $2',
            [vehicleId, present.vehicleState],
          );
        }
        return () => {
          if (changes.length > 0) services.bus.publish('timeline', newest(changes));
        };
      },
    };
  };
}
