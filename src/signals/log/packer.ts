import { isDeepStrictEqual } from 'node:util';
import { LockMode } from '@mikro-orm/postgresql';
import type { Micros } from '../../domain/time.js';
import type { Database, Sql } from '../../platform/database/index.js';
import { ChunkEntity, SignalEntity, SpareEntity, VehicleEntity } from '../entities.js';
import { type Entry, unpack } from './chunk/codec.js';
import { type Chunk, chunksOfImport, lastChunksBefore } from './chunk/read.sql.js';
import { mergeIntoChunks, writeChunks } from './chunk/write.sql.js';
import { fieldsIn } from './fields.sql.js';
import type { AppendResult, Heir, VehicleSample } from './log.js';
import { markChanged, packingBoundary, takeImportedRows, takeRows } from './rows.sql.js';
import {
  dropSparesBefore,
  type FieldEntry,
  keepSpares,
  needsSpare,
  sparesAfter,
  trimSpares,
} from './spares.js';

const CHUNKS_PER_COMMIT = 500;

/** Null removes the entry. */
type Change = (entry: Entry) => Entry | null;

const differ = (a: Entry, b: Entry): boolean => a.value !== b.value && !isDeepStrictEqual(a.value, b.value);

/** Changes one vehicle's chunks at a time. Its lock makes appends wait, and then see the new boundary. */
export class Packer {
  constructor(private readonly db: Database) {}

  /** Moves the rows before a time into chunks, in commits of bounded size. */
  async packRows(vehicleId: number, until: Micros, signal?: AbortSignal): Promise<void> {
    for (let done = false; !done && !signal?.aborted; ) {
      done = (await this.locked(vehicleId, (tx) => this.packSome(tx, vehicleId, until))) !== false;
    }
  }

  /** Stores samples straight into chunks. `indexes` picks them from the batch; all are of this vehicle. */
  async merge(
    vehicleId: number,
    batch: readonly VehicleSample[],
    indexes: number[],
    source: number,
  ): Promise<AppendResult> {
    const given = indexes.map((index) => {
      const { field, ts, value } = batch[index] as VehicleSample;
      return { ts, value, source, field, index, isNew: true };
    });
    for (;;) {
      const result = await this.locked(vehicleId, async (tx, packedUntil) => {
        if (!(await this.packUpTo(tx, vehicleId, packedUntil, given))) return null;
        const conflicts: number[] = [];
        const spares: FieldEntry[] = [];
        await mergeIntoChunks(tx, vehicleId, given, (entry, held) => {
          entry.isNew = false;
          if (differ(entry, held)) conflicts.push(entry.index);
          if (needsSpare(entry, held)) spares.push(entry);
          return held;
        });
        await keepSpares(tx, vehicleId, spares);
        const stored = given.filter(({ isNew }) => isNew);
        await markChanged(tx, vehicleId, stored);
        return { stored: stored.length, conflicts, missingVehicles: [] };
      });
      if (result !== null) return result ?? { stored: 0, conflicts: [], missingVehicles: [vehicleId] };
    }
  }

  /** Keeps duplicates of an import's rows. */
  async keepAside(vehicleId: number, samples: VehicleSample[], source: number): Promise<void> {
    const entries = samples.map((sample) => ({ ...sample, source }));
    await this.locked(vehicleId, (tx) => keepSpares(tx, vehicleId, entries));
  }

  /** What stays changes hands in place, so that the history never sees it missing and keeps its ids and notes. */
  async eraseImport(vehicleId: number, importId: number, heirs: readonly Heir[]): Promise<number> {
    const own = { vehicle_id: vehicleId, source: importId };
    await this.locked(vehicleId, async (tx) => {
      await tx.em().nativeDelete(SpareEntity, own);
      for (const { importId: source, from, to } of heirs)
        await tx.em().nativeUpdate(SignalEntity, { ...own, ts: { $gte: from, $lte: to } }, { source });
    });
    if (heirs.length > 0) {
      await this.changeImported(vehicleId, importId, (entry) => {
        const heir = heirs.find(({ from, to }) => entry.ts >= from && entry.ts <= to);
        return heir ? { ...entry, source: heir.importId } : entry;
      });
    }
    const lastSpare = await this.promoteSpares(vehicleId, importId, 0);
    const rows = await this.locked(vehicleId, async (tx) => {
      const gone = await takeImportedRows(tx, vehicleId, importId);
      await markChanged(tx, vehicleId, gone);
      return gone.length;
    });
    const packed = await this.changeImported(vehicleId, importId, () => null);
    // Those that came meanwhile.
    await this.promoteSpares(vehicleId, importId, lastSpare);
    return (rows ?? 0) + packed;
  }

  async dropChunksBefore(vehicleId: number, before: Micros): Promise<void> {
    await this.locked(vehicleId, async (tx) => {
      await dropSparesBefore(tx, vehicleId, before);
      for (const edge of await lastChunksBefore(tx, vehicleId, before)) {
        const earlier = { vehicle_id: vehicleId, field: edge.field, first_ts: { $lt: edge.first_ts } };
        await tx.em().nativeDelete(ChunkEntity, earlier);
        const heldFrom = unpack(edge).findLast(({ ts }) => ts < before)?.ts ?? 0;
        if (heldFrom > edge.first_ts)
          await this.rewrite(tx, vehicleId, [edge], (entry) => (entry.ts >= heldFrom ? entry : null));
      }
    });
  }

  /** Puts the spares after this one in the places of an import's entries, or in empty ones. Returns the last. */
  private async promoteSpares(vehicleId: number, importId: number, after: number): Promise<number> {
    for (let last = after; ; ) {
      const reached = await this.locked(vehicleId, async (tx, packedUntil) => {
        const spares = await sparesAfter(tx, vehicleId, last, CHUNKS_PER_COMMIT);
        const given = spares.flatMap(({ entries }) => entries);
        if (!(await this.packUpTo(tx, vehicleId, packedUntil, given))) return last;
        const changed = new Set(given);
        const waiting = new Set<FieldEntry>();
        await mergeIntoChunks(tx, vehicleId, given, (entry, held) => {
          const replaces = held.source === importId;
          if (!replaces || !differ(entry, held)) changed.delete(entry);
          if (!replaces && needsSpare(entry, held)) waiting.add(entry);
          return replaces ? entry : held;
        });
        await trimSpares(tx, spares, (entry) => waiting.has(entry));
        await markChanged(tx, vehicleId, [...changed]);
        return spares.at(-1)?.id;
      });
      if (reached === undefined) return last;
      last = reached;
    }
  }

  /** Changes an import's packed entries, and returns how many went. */
  private async changeImported(vehicleId: number, importId: number, change: Change): Promise<number> {
    let erased = 0;
    for (let after: Chunk | undefined; ; ) {
      const chunks = await this.locked(vehicleId, async (tx) => {
        const page = await chunksOfImport(tx, vehicleId, importId, after, CHUNKS_PER_COMMIT);
        const gone = await this.rewrite(tx, vehicleId, page, (entry) =>
          entry.source === importId ? change(entry) : entry,
        );
        await markChanged(tx, vehicleId, gone);
        erased += gone.length;
        return page;
      });
      if (chunks?.length !== CHUNKS_PER_COMMIT) return erased;
      after = chunks.at(-1);
    }
  }

  /** Returns the entries that went. */
  private async rewrite(tx: Sql, vehicleId: number, chunks: Chunk[], change: Change): Promise<Entry[]> {
    const gone: Entry[] = [];
    const rewrites = chunks.map((chunk) => {
      const entries: Entry[] = [];
      for (const entry of unpack(chunk)) {
        const changed = change(entry);
        if (changed) entries.push(changed);
        else gone.push(entry);
      }
      return { field: chunk.field, replaces: chunk, entries };
    });
    await writeChunks(tx, vehicleId, rewrites);
    return gone;
  }

  /** Moves the boundary past these entries. False when that takes another commit. */
  private async packUpTo(
    tx: Sql,
    vehicleId: number,
    packedUntil: Micros,
    entries: Entry[],
  ): Promise<boolean> {
    const until = entries.reduce((latest, { ts }) => Math.max(latest, ts + 1), 0);
    if (packedUntil >= until) return true;
    if (!(await this.packSome(tx, vehicleId, until))) return false;
    await tx.em().nativeUpdate(VehicleEntity, vehicleId, { packed_until: until });
    return true;
  }

  /** True when no row before `until` is left. */
  private async packSome(tx: Sql, vehicleId: number, until: Micros): Promise<boolean> {
    const fields = await fieldsIn(tx, 'signals', vehicleId);
    const boundary = await packingBoundary(tx, vehicleId, fields, until);
    const rows = await takeRows(tx, vehicleId, fields, boundary);
    await mergeIntoChunks(tx, vehicleId, rows, (_, held) => held);
    return boundary === until;
  }

  /** Undefined when the vehicle is gone. */
  private locked<Result>(
    vehicleId: number,
    work: (tx: Sql, packedUntil: Micros) => Promise<Result>,
  ): Promise<Result | undefined> {
    return this.db.transaction(async (tx) => {
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      const vehicle = await tx.em().findOne(VehicleEntity, vehicleId, { fields: ['packed_until'], lockMode });
      return vehicle ? work(tx, vehicle.packed_until) : undefined;
    });
  }
}
