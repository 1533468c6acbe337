import { gathered, gatheredWrite } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import type { VehicleStep } from '../../../signals/index.js';
import { replaceCheckpoints } from './checkpoints.js';
import { computeHistory } from './compute.js';
import { enrich, mergeListeners, recordEnrichers, type VehicleRecord } from './hooks.js';
import type { Rules } from './rules.js';
import type { Change } from './schema.js';
import { timelineChanged } from './schema.js';
import { storeRecords } from './store.js';
import { finishUndos, markApplied } from './undo.js';

/** A pass over years of imported history would otherwise flood every subscriber. */
const MOST_ANNOUNCED = 100;

function newest(changes: Change[]): Change[] {
  const byStart = changes.toSorted((a, b) => Date.parse(a.row.started_at) - Date.parse(b.row.started_at));
  return byStart.slice(-MOST_ANNOUNCED);
}

const storeState = gatheredWrite<{ id: number; state: string | null }>((tx, states) =>
  tx.query(
    `update vehicles set state = given.state, updated_at = now()
     from unnest($1::int[], $2::text[]) as given (id, state)
     where vehicles.id = given.id and vehicles.state is distinct from given.state`,
    [states.map(({ id }) => id), states.map(({ state }) => state)],
  ),
);

/** Keeps a vehicle's drives, charges, gaps and states equal to what the rules and the edits make of its log. */
export function timelineStep(
  services: Pick<Services, 'db' | 'signalLog' | 'bus' | 'offers'>,
  rules: Rules,
): VehicleStep {
  const enrichTogether = gathered<VehicleRecord, object>((_, records) =>
    enrich(services.offers.of(recordEnrichers), [...records]),
  );
  return async (pass) => {
    const { vehicleId, now } = pass;
    const { stretch, checkpoints, records, present, edits } = await computeHistory(services, rules, pass);
    const extras = await Promise.all(
      records.map(({ record }) => enrichTogether(services.db, { ...record, vehicle_id: vehicleId })),
    );
    const computed = records.map((one, index) => ({ ...one, extra: extras[index] }));
    return {
      // A pass that stopped early has not looked at the present, so the next one does at once.
      wakeAt: present ? present.wakeAt : now,
      commit: async (tx) => {
        await replaceCheckpoints(tx, { vehicleId, version: rules.version, stretch, checkpoints });
        await finishUndos(tx, vehicleId, stretch, edits);
        const changes = await storeRecords(
          tx,
          vehicleId,
          stretch,
          computed,
          services.offers.of(mergeListeners),
        );
        await markApplied(tx, vehicleId, edits);
        if (present && (changes.some(({ kind }) => kind === 'state') || present.vehicleState === null)) {
          await storeState(tx, { id: vehicleId, state: present.vehicleState });
        }
        return () => {
          if (changes.length > 0) services.bus.publish(timelineChanged, newest(changes));
        };
      },
    };
  };
}
