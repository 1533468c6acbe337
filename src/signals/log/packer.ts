import { LockMode } from '@mikro-orm/postgresql';
import type { Micros } from '../../domain/time.js';
import type { Database, Sql } from '../../platform/database/index.js';
import { ChunkEntity, VehicleEntity } from '../entities.js';
import { type Entry, unpack } from './chunk/codec.js';
import { type Chunk, chunksOfImport, lastChunksBefore } from './chunk/read.sql.js';
import { mergeIntoChunks, writeChunks } from './chunk/write.sql.js';
import { fieldsIn } from './fields.sql.js';
import type { AppendResult, VehicleSample } from './log.js';
import { markChanged, packingBoundary, takeImportedRows, takeRows } from './rows.sql.js';

const CHUNKS_PER_COMMIT = 500;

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
    const until = given.reduce((latest, { ts }) => Math.max(latest, ts + 1), 0);
    for (;;) {
      const result = await this.locked(vehicleId, async (tx, packedUntil) => {
        if (packedUntil < until) {
          if (!(await this.packSome(tx, vehicleId, until))) return null;
          await tx.em().nativeUpdate(VehicleEntity, vehicleId, { packed_until: until });
        }
        const conflicts: number[] = [];
        await mergeIntoChunks(tx, vehicleId, given, (entry, differs) => {
          entry.isNew = false;
          if (differs) conflicts.push(entry.index);
        });
        const stored = given.filter(({ isNew }) => isNew);
        await markChanged(tx, vehicleId, stored);
        return { stored: stored.length, conflicts, missingVehicles: [] };
      });
      if (result !== null) return result ?? { stored: 0, conflicts: [], missingVehicles: [vehicleId] };
    }
  }

  async eraseImport(vehicleId: number, importId: number): Promise<number> {
    let erased = 0;
    const note = (tx: Sql, gone: { ts: Micros }[]): Promise<void> => {
      erased += gone.length;
      return markChanged(tx, vehicleId, gone);
    };
    await this.locked(vehicleId, async (tx) => note(tx, await takeImportedRows(tx, vehicleId, importId)));
    for (let after: Chunk | undefined; ; ) {
      const chunks = await this.locked(vehicleId, async (tx) => {
        const page = await chunksOfImport(tx, vehicleId, importId, after, CHUNKS_PER_COMMIT);
        await note(tx, await this.rewrite(tx, vehicleId, page, ({ source }) => source !== importId));
        return page;
      });
      if (chunks?.length !== CHUNKS_PER_COMMIT) return erased;
      after = chunks.at(-1);
    }
  }

  async dropChunksBefore(vehicleId: number, before: Micros): Promise<void> {
    await this.locked(vehicleId, async (tx) => {
      for (const edge of await lastChunksBefore(tx, vehicleId, before)) {
        const earlier = { vehicle_id: vehicleId, field: edge.field, first_ts: { $lt: edge.first_ts } };
        await tx.em().nativeDelete(ChunkEntity, earlier);
        const heldFrom = unpack(edge).findLast(({ ts }) => ts < before)?.ts ?? 0;
        if (heldFrom > edge.first_ts) await this.rewrite(tx, vehicleId, [edge], ({ ts }) => ts >= heldFrom);
      }
    });
  }

  /** Returns the entries that went. */
  private async rewrite(
    tx: Sql,
    vehicleId: number,
    chunks: Chunk[],
    keep: (entry: Entry) => boolean,
  ): Promise<Entry[]> {
    const unpacked = chunks.map((chunk) => ({ field: chunk.field, replaces: chunk, entries: unpack(chunk) }));
    const kept = unpacked.map((chunk) => ({ ...chunk, entries: chunk.entries.filter(keep) }));
    await writeChunks(tx, vehicleId, kept);
    return unpacked.flatMap(({ entries }) => entries.filter((entry) => !keep(entry)));
  }

  /** True when no row before `until` is left. */
  private async packSome(tx: Sql, vehicleId: number, until: Micros): Promise<boolean> {
    const fields = await fieldsIn(tx, 'signals', vehicleId);
    const boundary = await packingBoundary(tx, vehicleId, fields, until);
    const rows = await takeRows(tx, vehicleId, fields, boundary);
    await mergeIntoChunks(tx, vehicleId, rows, () => {});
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
