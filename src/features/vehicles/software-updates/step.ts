import { asText } from '../../../domain/signals/readings.js';
import { INSTALLED, OFFERED, type VersionChange, versionOf } from '../../../domain/software-updates.js';
import { HOUR } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { type StepResult, scan, type VehicleStep } from '../../../signals/index.js';

const NOTHING: StepResult = { wakeAt: null, commit: async () => () => {} };

/** Cars repeat their version endlessly. Keeping only its changes makes the list cheap at any age. */
export function softwareStep({ db, signalLog }: Pick<Services, 'db' | 'signalLog'>): VehicleStep {
  return async ({ vehicleId, dirtyFrom: from, now }) => {
    if (from === null) return NOTHING;
    const changes: VersionChange[] = [];
    let held: Map<string, string | null> | undefined;
    for await (const { samples } of scan(signalLog, vehicleId, [INSTALLED, OFFERED], { from })) {
      for (const { ts, field, value } of samples) {
        held ??= new Map(
          (
            await db.query<VersionChange>(
              'select field, version from software_changes where vehicle_id = $1 and ts < $2 order by ts',
              [vehicleId, from],
            )
          ).map((change) => [change.field, change.version]),
        );
        const version = versionOf(asText(value));
        if (version === (held.get(field) ?? null) || (version === null && field === INSTALLED)) continue;
        held.set(field, version);
        changes.push({ ts, field, version });
      }
    }
    // Finding none in older history may mean that an import was undone.
    if (!held && from > now - HOUR) return NOTHING;
    return {
      wakeAt: null,
      async commit(tx) {
        await tx.query('delete from software_changes where vehicle_id = $1 and ts >= $2', [vehicleId, from]);
        await tx.query(
          `insert into software_changes (vehicle_id, ts, field, version)
           select $1, * from jsonb_to_recordset($2::text::jsonb) as change (ts bigint, field text, version text)`,
          [vehicleId, JSON.stringify(changes)],
        );
        return () => {};
      },
    };
  };
}
