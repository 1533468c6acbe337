import { asText } from '../../../domain/signals/readings.js';
import { INSTALLED, OFFERED, type VersionChange, versionOf } from '../../../domain/software-updates.js';
import { HOUR, type Micros } from '../../../domain/time.js';
import { idsOf, type Page, type StepResult, scanMany, type VehicleStep } from '../../../signals/index.js';
import { SoftwareChangeEntity } from '../entities.js';
import type { Needs } from '../needs.js';

/** The changes that replace a car's stored ones from a time on. */
interface Replacement extends StepResult {
  from: Micros;
  changes: VersionChange[];
}

async function changesIn(pages: AsyncIterable<Page>, before: VersionChange[]): Promise<VersionChange[]> {
  const held = new Map(before.map(({ field, version }) => [field, version]));
  const changes: VersionChange[] = [];
  for await (const { samples } of pages) {
    for (const { ts, field, value } of samples) {
      const version = versionOf(asText(value));
      if (version === (held.get(field) ?? null) || (version === null && field === INSTALLED)) continue;
      held.set(field, version);
      changes.push({ ts, field, version });
    }
  }
  return changes;
}

/** Cars repeat their version endlessly. Keeping only its changes makes the list cheap at any age. */
export const softwareStep = ({ db, signalLog }: Needs<'db' | 'signalLog'>): VehicleStep<Replacement> => ({
  async compute(passes, setAside) {
    const reads = passes.flatMap((pass) =>
      pass.dirtyFrom === null ? [] : { ...pass, fields: [INSTALLED, OFFERED], from: pass.dirtyFrom },
    );
    const cars = (await scanMany(signalLog, reads))
      // Finding none in older history may mean that an import was undone.
      .filter(({ found, from, now }) => found.size > 0 || from <= now - HOUR)
      .filter((car) => !(car.long && setAside(car)));
    if (cars.length === 0) return [];
    const stored = await db
      .em()
      .find(SoftwareChangeEntity, { vehicle_id: idsOf(cars) }, { orderBy: { ts: 'asc' } });
    const results: Replacement[] = [];
    for (const { vehicleId, from, pages } of cars) {
      const own = stored.filter(({ vehicle_id }) => vehicle_id === vehicleId);
      const before = own.filter(({ ts }) => ts < from);
      const changes = await changesIn(pages, before);
      if (changes.length > 0 || before.length < own.length)
        results.push({ vehicleId, wakeAt: null, from, changes });
    }
    return results;
  },

  async store(tx, results) {
    const stale = results.map(({ vehicleId, from }) => ({ vehicle_id: vehicleId, ts: { $gte: from } }));
    await tx.em().nativeDelete(SoftwareChangeEntity, { $or: stale });
    const rows = results.flatMap(({ vehicleId, changes }) =>
      changes.map((change) => ({ vehicle_id: vehicleId, ...change })),
    );
    if (rows.length > 0) await tx.em().insertMany(SoftwareChangeEntity, rows);
  },
});
