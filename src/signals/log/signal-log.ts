import { groupBy } from '../../domain/group-by.js';
import type { FieldName, Sample, Values } from '../../domain/signals/types.js';
import { HOUR, type Micros } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import type { Database, Sql } from '../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../platform/for-each-settled.js';
import { ChunkEntity, SignalEntity, VehicleWorkEntity } from '../entities.js';
import { findHeld, latestPacked, readChunks } from './chunk/read.sql.js';
import { fieldsIn } from './fields.sql.js';
import type {
  AppendResult,
  ByField,
  Heir,
  ReadLimits,
  ReadOptions,
  Source,
  VehicleRead,
  VehicleSample,
} from './log.js';
import { Packer } from './packer.js';
import { appendRows, heldRows, latestRows, readRows } from './rows.sql.js';

/** Signals stay rows for at least this long, since stragglers and the timeline still come for them. */
const SETTLED: Micros = HOUR;
/** Packing rewrites each field's last chunk, so a vehicle waits until its oldest row is this old. */
const OVERDUE: Micros = 6 * HOUR;
const VEHICLES_PER_READ = 100;

function sourceCode(source: Source): number {
  // A relay's stream differs from our own only in that Tesla does not bill this install for it.
  if (source === 'stream' || source === 'relay') return 0;
  return source === 'poll' ? -1 : source.importId;
}

/** Each vehicle's signals are chunks before its `packed_until`, and rows from then on. */
export class SignalLog {
  private readonly packer: Packer;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.packer = new Packer(db);
  }

  /** Stores the samples, each in the commit that marks its vehicle dirty. Of duplicates the first stays. */
  async append(samples: readonly VehicleSample[], source: Source): Promise<AppendResult> {
    const code = sourceCode(source);
    // Imported history never becomes rows.
    const rowsFrom = code > 0 ? this.clock.now() - SETTLED : 0;
    const recent =
      code > 0 ? [...samples.keys()].filter((index) => (samples[index]?.ts ?? 0) >= rowsFrom) : null;
    const rows = recent?.map((index) => samples[index] as VehicleSample) ?? samples;
    const { packedUntil, spares, ...result } = await appendRows(this.db, rows, code);
    for (const [vehicleId, own] of groupBy(spares, (sample) => sample.vehicleId))
      await this.packer.keepAside(vehicleId, own, code);
    if (recent) result.conflicts = result.conflicts.map((index) => recent[index] as number);
    else if (!packedUntil) return result;

    const vehicleOf = (index: number): number => (samples[index] as VehicleSample).vehicleId;
    const older = [...samples.keys()].filter(
      (index) => (samples[index]?.ts ?? 0) < Math.max(rowsFrom, packedUntil?.[vehicleOf(index)] ?? 0),
    );
    for (const [vehicleId, indexes] of groupBy(older, vehicleOf)) {
      const merged = await this.packer.merge(vehicleId, samples, indexes, code);
      result.stored += merged.stored;
      result.conflicts = result.conflicts.concat(merged.conflicts);
      result.missingVehicles.push(...merged.missingVehicles);
    }
    return result;
  }

  async read(vehicleId: number, fields: readonly string[], options: ReadOptions): Promise<ByField> {
    const [answer] = await this.readMany(
      [{ vehicleId, fields, from: options.from, to: options.to }],
      options,
    );
    return answer?.found ?? new Map();
  }

  /** Several reads, which share one statement for the newest signals. The answer is held whole. */
  async readMany<Read extends VehicleRead>(
    reads: readonly Read[],
    limits: ReadLimits,
  ): Promise<(Read & { found: ByField })[]> {
    const answers = await readRows(this.db, reads, limits);
    return Promise.all(
      answers.map(async ({ read, packedUntil, rows }) => ({
        ...read,
        found: await this.withChunks(read, limits, packedUntil, rows),
      })),
    );
  }

  /** For each time, the values that held then. */
  async valuesAt(
    vehicleId: number,
    fields: readonly FieldName[],
    times: readonly Micros[],
  ): Promise<Values[]> {
    const { packedUntil, held } = await heldRows(this.db, vehicleId, fields, times);
    const values = times.map((): Values => ({}));
    for (const { index, field, value } of held) (values[index] as Values)[field as FieldName] = value;
    if (packedUntil === 0) return values;

    const asked = values.flatMap((known, index) =>
      fields
        .filter((field) => !Object.hasOwn(known, field))
        .map((field) => ({ field, known, ts: times[index] as Micros })),
    );
    if (asked.length === 0) return values;
    await findHeld(this.db, vehicleId, asked, ({ known, field }, { value }) => {
      known[field] = value;
    });
    return values;
  }

  /** Every field's newest sample up to a time, or its first one after it when there is no other. */
  async latest(vehicleIds: readonly number[], upTo: Micros): Promise<VehicleSample[]> {
    const newest = new Map<string, VehicleSample>();
    const isBetter = ({ ts }: Sample, other: Sample): boolean =>
      other.ts > upTo ? ts < other.ts : ts > other.ts && ts <= upTo;
    for (let start = 0; start < vehicleIds.length; start += VEHICLES_PER_READ) {
      const ids = vehicleIds.slice(start, start + VEHICLES_PER_READ);
      // Rows first: one that is packed meanwhile is then seen twice, and never missed.
      for (const sample of [
        ...(await latestRows(this.db, ids, upTo)),
        ...(await latestPacked(this.db, ids, upTo)),
      ]) {
        const key = `${sample.vehicleId} ${sample.field}`;
        const other = newest.get(key);
        if (!other || isBetter(sample, other)) newest.set(key, sample);
      }
    }
    return [...newest.values()];
  }

  /** Every field of which the vehicle has a sample, sorted. */
  async fields(vehicleId: number): Promise<string[]> {
    const recent = await fieldsIn(this.db, 'signals', vehicleId);
    return [...new Set([...recent, ...(await fieldsIn(this.db, 'signal_chunks', vehicleId))])].sort();
  }

  async erase(tx: Sql, vehicleId: number): Promise<void> {
    await tx.em().nativeDelete(SignalEntity, { vehicle_id: vehicleId });
    await tx.em().nativeDelete(ChunkEntity, { vehicle_id: vehicleId });
  }

  /**
   * Removes what only this import holds, marks the vehicle dirty, and returns how many signals went. Where another
   * source offered a signal of the same field and time, that one takes its place. `heirs` left no such trace.
   */
  eraseImport(vehicleId: number, importId: number, heirs: readonly Heir[] = []): Promise<number> {
    return this.packer.eraseImport(vehicleId, importId, heirs);
  }

  /** Removes the signals before a time, but for each field's last, whose value still holds. */
  async expire(vehicleId: number, before: Micros): Promise<void> {
    await this.packer.packRows(vehicleId, before);
    await this.packer.dropChunksBefore(vehicleId, before);
  }

  /** Stores older signals in less room. No read changes its answer. */
  async compact(signal?: AbortSignal): Promise<void> {
    const overdue = { rows_from: { $lt: this.clock.now() - OVERDUE } };
    const work = await this.db.em().find(VehicleWorkEntity, overdue, { orderBy: { rows_from: 'asc' } });
    const due = work.map(({ vehicle_id }) => ({ id: vehicle_id }));
    await forEachSettled(due, { nameOf: nameVehicle, stopping: signal }, ({ id }) =>
      this.packer.packRows(id, this.clock.now() - SETTLED, signal),
    );
  }

  private async withChunks(
    { vehicleId, fields, from = 0, to = Number.MAX_SAFE_INTEGER }: VehicleRead,
    limits: ReadLimits,
    packedUntil: Micros,
    rows: ByField,
  ): Promise<ByField> {
    if (from >= packedUntil) return rows;
    const { limitPerField, newestFirst } = limits;
    const packed = (wanted: readonly string[]): Promise<ByField> =>
      readChunks(this.db, vehicleId, wanted, { ...limits, from, to: Math.min(to, packedUntil) });
    const found = newestFirst ? rows : await packed(fields);
    const short = fields.filter((field) => (found.get(field)?.length ?? 0) < limitPerField);
    if (short.length === 0 || (!newestFirst && to <= packedUntil)) return found;
    const rest = await (newestFirst
      ? packed(short)
      : this.read(vehicleId, short, { ...limits, from: packedUntil, to }));
    for (const [field, samples] of rest) {
      found.set(field, (found.get(field) ?? []).concat(samples).slice(0, limitPerField));
    }
    return found;
  }
}
