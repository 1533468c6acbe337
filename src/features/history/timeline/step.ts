import { storeVehicleStates, type VehicleStep } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { replaceCheckpoints } from './checkpoints.sql.js';
import { computeHistories } from './compute.js';
import { finishUndos, markApplied } from './edits.sql.js';
import { driveMarkers, mergeListeners, recordEnrichers } from './hooks.js';
import type { Rules } from './rules.js';
import { type Change, timelineChanged } from './schema.js';
import { type MarkedHistory, storeRecords } from './store.js';

/** A pass over years of imported history would otherwise flood every subscriber. */
const MOST_ANNOUNCED = 100;

function newest(changes: Change[]): Change[] {
  const byStart = changes.toSorted((a, b) => Date.parse(a.row.started_at) - Date.parse(b.row.started_at));
  return byStart.slice(-MOST_ANNOUNCED);
}

/** Keeps a vehicle's drives, charges, gaps and states equal to what the rules and the edits make of its log. */
export const timelineStep = (
  needs: Needs<'db' | 'signalLog' | 'bus' | 'offers'>,
  rules: Rules,
): VehicleStep<MarkedHistory> => ({
  async compute(passes, setAside) {
    const histories = await computeHistories(needs, rules, passes, setAside);
    const entries = histories.flatMap(({ records }) => records);
    const records = histories.flatMap(({ vehicleId, records }) =>
      records.map(({ record }) => ({ ...record, vehicle_id: vehicleId })),
    );
    for (const enricher of needs.offers.of(recordEnrichers)) {
      const added = await enricher(records);
      for (const [index, entry] of entries.entries()) entry.extra = { ...entry.extra, ...added[index] };
    }
    const arrived = records.filter(({ kind, ended_at }) => kind === 'drive' && ended_at !== null);
    if (arrived.length === 0) return histories;
    const ids = [...new Set(arrived.map(({ vehicle_id }) => vehicle_id))];
    const markers = await Promise.all(needs.offers.of(driveMarkers).map((load) => load(ids)));
    return histories.map((history) => ({
      ...history,
      markers: markers.flatMap((byVehicle) => byVehicle.get(history.vehicleId) ?? []),
    }));
  },

  async store(tx, histories) {
    await replaceCheckpoints(tx, rules.version, histories);
    for (const { vehicleId, stretch, edits } of histories) await finishUndos(tx, vehicleId, stretch, edits);
    const changes = await storeRecords(tx, histories, needs.offers.of(mergeListeners));
    const states = [];
    for (const { vehicleId, edits, present } of histories) {
      await markApplied(tx, vehicleId, edits);
      const own = changes.filter(({ row }) => row.vehicle_id === vehicleId);
      if (own.length > 0) tx.afterCommit(() => needs.bus.publish(timelineChanged, newest(own)));
      if (present && (own.some(({ kind }) => kind === 'state') || present.vehicleState === null))
        states.push({ id: vehicleId, state: present.vehicleState });
    }
    await storeVehicleStates(tx, states);
  },
});
