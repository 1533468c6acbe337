import { basename } from 'node:path';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import type { Services } from '../../platform/services.js';
import { readSignalFile } from '../../signals/files/index.js';
import { ImportEntity } from './entity.js';
import { type UnknownField, UnknownFields } from './unknown-fields.js';

export interface ImportSummary {
  accepted: number;
  duplicates: number;
  refused: number;
  vehicles: { id: number; vin: string }[];
  unknownFields: UnknownField[];
}

export interface ImportOptions {
  ownerId: number;
  onRefusal(refusal: { line: number; reason: string }): void;
}

/** Appends a file's signals to the log and waits for the history that follows from them. */
export async function importFile(
  services: Services,
  path: string,
  options: ImportOptions,
): Promise<ImportSummary> {
  const { db, clock, intake, registry, worker } = services;
  const counts = { accepted: 0, duplicates: 0, refused: 0 };
  const vins = new Set<string>();
  const unknown = new UnknownFields();
  let importId: number | undefined;

  for await (const { signals, refusals } of readSignalFile(path, clock.now())) {
    refusals.forEach(options.onRefusal);
    counts.refused += refusals.length;
    if (signals.length === 0) continue;
    for (const { field } of signals) unknown.note(field);
    importId ??= await db.em().insert(ImportEntity, {
      ...counts,
      name: basename(path),
      owner_id: options.ownerId,
      started_at: formatTimestamp(clock.now()),
    });
    const unseen = [...new Set(signals.map(({ vin }) => vin))].filter((vin) => !vins.has(vin));
    if (unseen.length > 0) await registry.revive(unseen);
    for (const vin of unseen) vins.add(vin);

    const receipt = await intake.append(signals, { importId });
    counts.accepted += receipt.accepted;
    counts.duplicates += receipt.duplicates;
    counts.refused += receipt.dropped.length;
  }

  const vehicles = [...(await registry.resolve(vins))].map(([vin, id]) => ({ id, vin }));
  if (importId !== undefined) {
    await db
      .em()
      .nativeUpdate(ImportEntity, importId, { ...counts, finished_at: formatTimestamp(clock.now()) });
    await worker.drain(vehicles.map(({ id }) => id));
  }
  return { ...counts, vehicles, unknownFields: unknown.list() };
}

/** On PostgreSQL without Redis, the server hears nothing of an import that another process ran. */
export function watchForeignImports({ db, bus, jobs }: Services): void {
  if (db.embedded || bus.redis) return;
  let seen: number | undefined;
  jobs.start({
    name: 'import-watch',
    every: SECOND,
    run: async () => {
      const finished = await db.em().count(ImportEntity, { finished_at: { $ne: null } });
      if (seen !== undefined && finished !== seen) bus.publish('resync', null);
      seen = finished;
    },
  });
}
