import { AppError, messageOf, OperatorError } from '../../../domain/errors.js';
import { type ProgressMark, timeLeft } from '../../../domain/progress.js';
import { formatTimestamp, SECOND, toMicros } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { retainedFrom } from '../../history/index.js';
import type { ImportNeeds } from '../needs.js';
import { type Carried, carryOver } from './carry-over.js';
import { Cars } from './cars.js';
import { countHistory } from './counts.sql.js';
import { LIVE_DATABASE, type Source } from './formats.js';
import type { Car, ImportReport, Reconciliation } from './schema.js';
import type { CarryOver, SourceBatch, SourceReader, SourceVehicle } from './source.js';
import {
  addRefusals,
  checkSignal,
  type ImportRow,
  Interrupted,
  printable,
  rewind,
  saveImport,
} from './store.js';
import { undoImport } from './undo.js';
import { noteIfUnknown, type UnknownFields } from './unknown-fields.js';
import { describeConflicts, findConflicts } from './zones.js';

interface RunContext {
  /** Null acts for the install. */
  caller: Caller | null;
  /** Ends the run after a batch, and leaves it to be resumed. */
  signal?: AbortSignal | undefined;
  onProgress?: ((fraction: number) => void) | undefined;
}

/** The rest of the progress is for computing the history. */
const READING_SHARE = 0.9;
const NO_FIGURES = { name: null, drives: null, distance_m: null, charges: null, energy_added_wh: null };

export async function markFailed({ db, clock }: ImportNeeds, row: ImportRow, error: string): Promise<void> {
  await saveImport(db, row, {
    status: 'failed',
    error: printable(error, 2000),
    seconds_left: null,
    finished_at: formatTimestamp(clock.now()),
  });
}

/** One attempt at an import, from where the last one stopped. Hold the import's lease. */
export class ImportRun {
  private readonly cars: Cars;
  private readonly unknown: UnknownFields = new Map();
  private firstMark: ProgressMark | undefined;

  constructor(
    private readonly needs: ImportNeeds,
    private readonly row: ImportRow,
    private readonly context: RunContext,
  ) {
    this.cars = new Cars(needs, row, context.caller);
  }

  /** A failure is recorded and thrown: as an OperatorError when the source is at fault. */
  async run(source: Source): Promise<void> {
    const { needs, row } = this;
    const { db, clock } = needs;
    try {
      // A live database has moved on, so its batches are not those that were counted.
      if (source.format === LIVE_DATABASE) await rewind(db, row);
      await saveImport(db, row, { status: 'running', error: null, finished_at: null });
      if (row.batches_done === 0) await this.settleConflicts(source);
      const report = await this.conclude(await this.read(source));
      await saveImport(db, row, {
        status: 'completed',
        report,
        progress: 1,
        seconds_left: null,
        finished_at: formatTimestamp(clock.now()),
      });
      this.context.onProgress?.(1);
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      const expected = error instanceof OperatorError || error instanceof AppError;
      const message = expected
        ? source.redact(messageOf(error))
        : 'The import failed. The log has the cause.';
      await markFailed(needs, row, message);
      throw expected ? new OperatorError(message) : error;
    }
  }

  /** Rows that stand in the log under another time zone stop the import, unless it is to replace them. */
  private async settleConflicts(source: Source): Promise<void> {
    const { needs, row } = this;
    const conflicts = await findConflicts(needs, row, {
      read: () => this.open(source),
      // Admitting the car also keeps it, with its id, while the imports that made it are undone.
      mayWrite: async (vin) => (await this.cars.admit(vin)) !== null,
    });
    await saveImport(needs.db, row, { conflicts });
    if (conflicts.length === 0 || row.dry_run) return;
    if (!row.options.replace) throw new OperatorError(describeConflicts(conflicts, row.options));
    for (const { import_id } of conflicts)
      await undoImport(needs, import_id, this.context.caller ?? undefined);
  }

  private open(source: Source): SourceReader {
    const { row } = this;
    // With the first attempt's time, every attempt refuses the same rows and so makes the same batches.
    const now = source.format === LIVE_DATABASE ? this.needs.clock.now() : toMicros(row.started_at);
    return source.read({ ...row.options, now });
  }

  private async read(source: Source): Promise<CarryOver> {
    const reader = this.open(source);
    try {
      let next = await reader.next();
      for (let index = 0; !next.done; index++) {
        checkSignal(this.context.signal);
        // The next batch is parsed while the database stores this one.
        const [taken, following] = await Promise.allSettled([this.take(next.value, index), reader.next()]);
        if (taken.status === 'rejected') throw taken.reason;
        if (following.status === 'rejected') throw following.reason;
        next = following.value;
      }
      return next.value;
    } finally {
      await reader.return({ vehicles: [] });
    }
  }

  private async take(batch: SourceBatch, index: number): Promise<void> {
    const { row } = this;
    const { db, clock, intake } = this.needs;
    const { kept, refusals: foreign } = await this.cars.sift(batch.signals);
    for (const { field } of kept) noteIfUnknown(this.unknown, field);
    if (index < row.batches_done) return;

    const receipt = row.dry_run
      ? { accepted: kept.length, duplicates: 0, dropped: [] }
      : await intake.append(kept, { importId: row.id });
    if (receipt.dropped.length > 0)
      throw new OperatorError('A vehicle was deleted while its history was being imported.');
    const refusals = [...batch.refusals, ...foreign];
    const mark = { at: clock.now(), fraction: Math.min(1, batch.progress || 0) * READING_SHARE };
    this.firstMark ??= mark;
    const left = timeLeft(this.firstMark, mark);
    const allForeign = kept.length === 0 && foreign.length > 0;
    await db.transaction(async (tx) => {
      const before = row.refused;
      await saveImport(tx, row, {
        batches_done: index + 1,
        rows_taken: row.rows_taken + (allForeign ? 0 : Math.max(0, batch.rowsTaken - foreign.length)),
        accepted: row.accepted + receipt.accepted,
        duplicates: row.duplicates + receipt.duplicates,
        refused: before + refusals.length,
        progress: mark.fraction,
        seconds_left: left === null ? null : Math.min(2 ** 31 - 1, Math.ceil(left / SECOND)),
        cars: row.cars,
      });
      await addRefusals(tx, row.id, before, refusals);
    });
    this.context.onProgress?.(mark.fraction);
  }

  private async conclude(rest: CarryOver): Promise<ImportReport> {
    const { needs, row } = this;
    for (const { vin } of rest.vehicles) await this.cars.admit(vin);
    const cars = this.cars.admitted();
    const marks = rest.marks ?? [];
    let carried: Carried = {
      geofences: rest.geofences?.length ?? 0,
      costs: (rest.costs?.length ?? 0) + marks.filter(({ cost }) => cost).length,
      addresses: rest.addresses?.length ?? 0,
      tags: marks.filter(({ tag }) => tag).length,
      warnings: [],
    };
    if (!row.dry_run) {
      const vehicleIds = new Map(
        cars.flatMap(([vin, { id }]): [string, number][] => (id === null ? [] : [[vin, id]])),
      );
      await needs.worker.drain([...vehicleIds.values()]);
      checkSignal(this.context.signal);
      // The pass may have been long, and what follows is stored outside the import's row.
      await saveImport(needs.db, row, { seconds_left: null });
      carried = await carryOver(needs, row, rest, { vehicleIds, forInstall: !this.context.caller });
    }
    const vehicles: Reconciliation[] = [];
    for (const [vin, car] of cars) {
      const horizon = car.id === null ? 0 : await retainedFrom(needs.db, car.id);
      if ((car.from ?? horizon) < horizon) {
        carried.warnings.push(
          `${vin}: Retention has made the history before ${formatTimestamp(horizon)} final. Earlier signals add nothing to it.`,
        );
      }
      const source = rest.vehicles.find((vehicle) => vehicle.vin === vin);
      vehicles.push(await this.reconcile(car, source ?? { vin, ...NO_FIGURES }));
    }
    if (row.conflicts.length > 0) carried.warnings.push(describeConflicts(row.conflicts, row.options));
    const warnings = [...(rest.warnings ?? []), ...carried.warnings].map((warning) => printable(warning));
    return { ...carried, warnings, vehicles, unknown_fields: [...this.unknown.values()] };
  }

  /** The source's figures for one car beside ours, over the period that was read. */
  private async reconcile(
    car: Car,
    { vin, name, period, ...source }: SourceVehicle,
  ): Promise<Reconciliation> {
    const [first, last] = [car.from ?? period?.[0], car.to ?? period?.[1]];
    const from = first === undefined ? null : formatTimestamp(first);
    const to = last === undefined ? null : formatTimestamp(last);
    const ours = this.row.dry_run ? null : await countHistory(this.needs.db, car.id, from, to);
    return { vin, vehicle_id: car.id, name: name ? printable(name, 200) : null, from, to, source, ours };
  }
}
