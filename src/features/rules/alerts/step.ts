import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../../domain/rules/index.js';
import type { Sample } from '../../../domain/signals/types.js';
import type { Micros } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  idsOf,
  type Pass,
  type StepResult,
  type VehicleStep,
  vehicleDeleted,
} from '../../../signals/index.js';
import { rulesFrom } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { progressKey, storedProgress, storeProgress } from '../rules.sql.js';
import { type Alerts, watchesHealth } from './alerts.js';
import type { EndedDrive } from './inputs.js';
import { CLOCK_SKEW, NEWS, readNews, reportedDrives } from './inputs.js';
import { type RaiseNeeds, raise } from './raise.js';
import { type CausedFiring, freshProgress, type Progress, Run } from './run.js';
import type { RuleRow } from './schema.js';

/** What this process's last pass over a car left. It saves queries, and can be lost at any time. */
interface Memory {
  digest: string;
  progress: Map<number, Progress>;
  /** For each field that the rules need, the time of its live value. */
  checked: Map<string, Micros>;
  passedUpTo: Micros;
  wakeAt: Micros | null;
  /** When a drive that has ended can no longer reopen. */
  driveDueAt: Micros;
}

/** What live state tells of a car before anything is read. */
interface Car extends Pass, Pick<Memory, 'digest' | 'checked' | 'passedUpTo'> {
  memory: Memory | undefined;
  rules: { rule: RuleRow; fields: string[] }[];
  /** Whether to look at everything, and not only at the fields that have news. */
  thorough: boolean;
  isNew(field: string): boolean;
}

interface Start {
  rule: RuleRow;
  progress: Progress;
  fields: string[];
}

interface Outcome extends StepResult {
  /** Absent when the car had no news. */
  memory?: Memory;
  changes: { rule: RuleRow; progress: Progress; firings: CausedFiring[] }[];
}

function hasNews({ memory, thorough, checked, isNew, now }: Car): boolean {
  return thorough || [...checked.keys()].some(isNew) || (memory?.wakeAt ?? Infinity) <= now;
}

function startsOf({ vehicleId, rules, memory, isNew }: Car, rows: Map<string, Progress>): Start[] {
  return rules.map(({ rule, fields }) => {
    const row = rows.get(progressKey(vehicleId, rule.id));
    const stored = row?.revision === rule.revision ? row : freshProgress(rule.revision);
    const held = memory?.progress.get(rule.id);
    if (held?.revision === stored.revision && held.version === stored.version)
      return { rule, progress: held, fields: fields.filter(isNew) };
    // Progress that another replica wrote may be behind on any field.
    return { rule, progress: stored, fields };
  });
}

function newsOf({ firings, progress }: Run, now: Micros): CausedFiring[] {
  const news = firings.filter(({ causedAt }) => causedAt >= now - NEWS);
  // A new rule that met only old readings has told nobody, so its episode starts with the next fresh one.
  if (progress.version === 0 && news.length < firings.length && news.length === 0) {
    Object.assign(progress, { state: null, wakeAt: null });
  }
  return news;
}

/** Runs the cars' rules over their new signals. Alerts, deliveries and the rules' state share one commit. */
export class AlertStep implements VehicleStep<Outcome> {
  private readonly memories = new Map<number, Memory>();
  private readonly driveSettling: Micros;

  constructor(
    private readonly needs: RaiseNeeds & Needs<'db' | 'signalLog' | 'config'>,
    private readonly alerts: Alerts,
  ) {
    const { maxStop, settle } = rulesFrom(needs.config).thresholds;
    this.driveSettling = Math.max(maxStop, settle);
    needs.bus.subscribe(resync, () => this.memories.clear());
    needs.bus.subscribe(vehicleDeleted, ({ id }) => this.memories.delete(id));
    needs.live.onChange((samples) => {
      // A pass can come between a signal's commit and its arrival in live state, and then skips it.
      for (const { vehicleId, field, ts } of samples) {
        const memory = this.memories.get(vehicleId);
        if (memory && ts <= memory.passedUpTo && memory.checked.has(field)) alerts.overdue.add(vehicleId);
      }
    });
  }

  async compute(passes: readonly Pass[]): Promise<Outcome[]> {
    const { db, live, signalLog } = this.needs;
    const rules = await this.alerts.byVehicle();
    await live.restore(idsOf(passes).filter((id) => rules.has(id)));
    const outcomes: Outcome[] = [];
    const due: Car[] = [];
    for (const pass of passes) {
      const own = rules.get(pass.vehicleId);
      if (!own) continue;
      const car = this.look(pass, own);
      if (car.memory && !hasNews(car)) {
        car.memory.passedUpTo = car.passedUpTo;
        outcomes.push({ vehicleId: car.vehicleId, wakeAt: car.memory.wakeAt, changes: [] });
      } else due.push(car);
    }
    if (!due[0]) return outcomes;

    const { now } = due[0];
    const stored = await storedProgress(db, idsOf(due));
    const cars = due.map((car) => ({ car, starts: startsOf(car, stored) }));
    const reads = cars.map(({ car, starts }) => {
      const cursors = starts.flatMap(({ progress, fields }) =>
        fields.map((field) => progress.held[field]?.ts ?? 0),
      );
      const fields = [...new Set(starts.flatMap((start) => start.fields))];
      return { vehicleId: car.vehicleId, fields, from: Math.min(...cursors) + 1 };
    });
    const news = await readNews(signalLog, reads, now);
    const watchingDrives = due.filter(
      (car) => car.thorough && car.rules.some(({ rule }) => rule.type === 'drive_ended'),
    );
    const drives = await reportedDrives(this.needs, idsOf(watchingDrives), now);
    for (const { car, starts } of cars) {
      const own = drives.filter(({ vehicleId }) => vehicleId === car.vehicleId).map(({ drive }) => drive);
      outcomes.push(await this.advance(car, starts, news.get(car.vehicleId) ?? [], own));
    }
    return outcomes;
  }

  async store(tx: Sql, outcomes: Outcome[]): Promise<void> {
    const rows = outcomes.flatMap(({ vehicleId, changes }) =>
      changes.map(({ rule, progress }) => ({ vehicle_id: vehicleId, rule_id: rule.id, progress })),
    );
    const stored = await storeProgress(tx, rows);
    for (const { vehicleId, memory, changes } of outcomes) {
      if (memory) tx.afterCommit(() => this.memories.set(vehicleId, memory));
      for (const { rule, firings } of changes) {
        if (!stored.has(progressKey(vehicleId, rule.id))) continue;
        for (const firing of firings) await raise(this.needs, tx, rule, vehicleId, firing);
      }
    }
  }

  private look(pass: Pass, own: RuleRow[]): Car {
    const { vehicleId, now, dirtyTo } = pass;
    const values = this.needs.live.peek(vehicleId);
    const known = [...values.keys()];
    const rules = own.map((rule) => ({ rule, fields: fieldsOf(rule, known) }));
    const checked = new Map(
      rules.flatMap(({ fields }) => fields).map((field) => [field, values.get(field)?.ts ?? 0]),
    );
    const digest = own.map(({ id, revision }) => `${id}.${revision}`).join();
    const memory = this.memories.get(vehicleId);
    const newest = Math.max(...[...values.values()].map(({ ts }) => ts));
    // Live state cannot vouch for a range that it has not reached, such as that of `markDirty`.
    const thorough =
      memory?.digest !== digest ||
      memory.driveDueAt <= now ||
      (dirtyTo ?? 0) > newest ||
      newest > now + CLOCK_SKEW;
    const isNew = (field: string): boolean => thorough || checked.get(field) !== memory?.checked.get(field);
    return {
      ...pass,
      memory,
      rules,
      digest,
      checked,
      passedUpTo: Math.min(dirtyTo ?? 0, newest),
      thorough,
      isNew,
    };
  }

  private async advance(
    car: Car,
    starts: Start[],
    samples: Sample[],
    drives: EndedDrive[],
  ): Promise<Outcome> {
    const { vehicleId, now, thorough, digest, checked, passedUpTo } = car;
    const vehicleName = await this.alerts.nameOf(vehicleId);
    const progress = new Map<number, Progress>();
    const changes: Outcome['changes'] = [];
    let soonest = Infinity;
    let driveDueAt = thorough ? Infinity : (car.memory?.driveDueAt ?? Infinity);
    for (const { rule, progress: before, fields } of starts) {
      const run = new Run(rule, before, {
        ...(await this.alerts.environments.get(rule.owner_id)),
        vehicleName,
      });
      run.feed(
        samples.filter(({ field }) => fields.includes(field)),
        Math.max(rule.active_since, now - NEWS),
      );
      for (const drive of rule.type === 'drive_ended' ? drives : []) {
        if (drive.end < rule.active_since || drive.start < run.progress.lastDriveEnd) continue;
        // Until then the drive can reopen, and its last readings can come.
        const dueAt = drive.end + this.driveSettling;
        if (dueAt > now) {
          driveDueAt = Math.min(driveDueAt, dueAt);
          continue;
        }
        run.step(drive.end, { drive });
        run.progress.lastDriveEnd = drive.end;
      }
      if (thorough && watchesHealth(rule))
        run.step(now, { health: (await this.alerts.health.get(null))(vehicleId) });
      run.tickUntil(now);
      progress.set(rule.id, run.progress);
      soonest = Math.min(soonest, run.wakeAt, driveDueAt);
      if (run.firings.length === 0 && isDeepStrictEqual(run.progress.state, before.state)) continue;
      changes.push({ rule, progress: run.progress, firings: newsOf(run, now) });
      run.progress.version += 1;
    }
    const wakeAt = soonest < Infinity ? Math.max(soonest, now + 1) : null;
    return {
      vehicleId,
      wakeAt,
      changes,
      memory: { digest, progress, checked, passedUpTo, wakeAt, driveDueAt },
    };
  }
}
