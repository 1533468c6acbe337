import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../../domain/rules/index.js';
import type { Sample } from '../../../domain/signals/types.js';
import { HOUR, type Micros, SECOND } from '../../../domain/time.js';
import { resync } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import {
  type Pass,
  type StepResult,
  scan,
  type VehicleStep,
  vehicleDeleted,
} from '../../../signals/index.js';
import { type EndedDrive, endedDrives } from './inputs.js';
import { storedProgress, storeProgress } from './progress.js';
import { raise } from './raise.js';
import { type Firing, freshProgress, type Progress, Run } from './run.js';
import type { RuleRow } from './schema.js';
import { watchesHealth } from './upkeep.js';

/** Anything older raises no alert. */
const NEWS: Micros = HOUR;
/** A stamp further ahead must not move a cursor past the signals that follow. */
const CLOCK_SKEW: Micros = 10 * SECOND;

/** What this process's last pass over a car left. It saves queries, and can be lost at any time. */
interface Memory {
  rules: string;
  progress: Map<number, Progress>;
  /** For each field that the rules need, the time of its live value. */
  checked: Map<string, Micros>;
  passedUpTo: Micros;
  wakeAt: Micros | null;
}

interface Outcome {
  rule: RuleRow;
  run: Run;
  changed: boolean;
}

async function loadProgress(
  { db }: Services,
  vehicleId: number,
  rules: RuleRow[],
  memory: Memory | undefined,
): Promise<{ rule: RuleRow; progress: Progress }[]> {
  const rows = await storedProgress(db, vehicleId);
  return rules.map((rule) => {
    const row = rows.get(rule.id);
    const stored = row?.revision === rule.revision ? row : freshProgress(rule.revision);
    const held = memory?.progress.get(rule.id);
    return {
      rule,
      progress: held?.revision === stored.revision && held.version === stored.version ? held : stored,
    };
  });
}

/** The last hour in full, and before it only each field's last value. */
async function readNews(
  { signalLog }: Services,
  { vehicleId, now }: Pass,
  fields: string[],
  from: Micros,
): Promise<Sample[]> {
  if (fields.length === 0) return [];
  const horizon = now - NEWS;
  let samples: Sample[] = [];
  if (from < horizon) {
    const old = await signalLog.read(vehicleId, fields, {
      from,
      to: horizon,
      newestFirst: true,
      limitPerField: 1,
      withoutImports: true,
    });
    samples = [...old.values()].flat().sort((a, b) => a.ts - b.ts);
  }
  const range = { from: Math.max(from, horizon), to: now + CLOCK_SKEW, withoutImports: true };
  for await (const page of scan(signalLog, vehicleId, fields, range)) samples = samples.concat(page.samples);
  return samples;
}

async function reportedDrives(services: Services, { vehicleId, now }: Pass): Promise<EndedDrive[]> {
  const reported: EndedDrive[] = [];
  for (const drive of await endedDrives(services, vehicleId, now - NEWS, now + CLOCK_SKEW)) {
    const range = { from: drive.start, to: drive.end + 1, limitPerField: 1, withoutImports: true };
    const found = await services.signalLog.read(
      vehicleId,
      ['Gear', 'VehicleSpeed', 'Location', 'Odometer'],
      range,
    );
    if (found.size > 0) reported.push(drive);
  }
  return reported;
}

async function advance(
  services: Services,
  pass: Pass,
  starts: { rule: RuleRow; progress: Progress; fields: string[] }[],
  thorough: boolean,
): Promise<Outcome[]> {
  const { vehicleId, now } = pass;
  const cursors = starts.flatMap(({ progress, fields }) =>
    fields.map((field) => progress.held[field]?.ts ?? 0),
  );
  const needed = [...new Set(starts.flatMap(({ fields }) => fields))];
  const samples = await readNews(services, pass, needed, Math.min(...cursors) + 1);
  const vehicleName = await services.alerts.nameOf(vehicleId);
  const outcomes: Outcome[] = [];
  for (const { rule, progress, fields } of starts) {
    const run = new Run(rule, progress, {
      ...(await services.alerts.environments.get(rule.owner_id)),
      vehicleName,
    });
    run.feed(
      samples.filter(({ field }) => fields.includes(field)),
      Math.max(rule.active_since, now - NEWS),
    );
    if (thorough && rule.type === 'drive_ended') {
      for (const drive of await reportedDrives(services, pass)) {
        if (drive.end < rule.active_since || drive.start < run.progress.lastDriveEnd) continue;
        run.step(drive.end, { drive });
        run.progress.lastDriveEnd = drive.end;
      }
    }
    if (thorough && watchesHealth(rule))
      run.step(now, { health: (await services.alerts.health.get(null))(vehicleId) });
    run.tickUntil(now);
    const changed = run.firings.length > 0 || !isDeepStrictEqual(run.progress.state, progress.state);
    outcomes.push({ rule, run, changed });
  }
  return outcomes;
}

function newsOf({ firings, progress }: Run, now: Micros): Firing[] {
  const news = firings.filter(({ causedAt }) => causedAt >= now - NEWS);
  // A new rule that met only old readings has told nobody, so its episode starts with the next fresh one.
  if (progress.version === 0 && news.length < firings.length && news.length === 0) {
    Object.assign(progress, { state: null, wakeAt: null });
  }
  return news;
}

async function store(
  services: Services,
  tx: Sql,
  { vehicleId, now }: Pass,
  outcomes: Outcome[],
): Promise<(() => void)[]> {
  const toRaise = await Promise.all(
    outcomes.map(async ({ rule, run }) => {
      const news = newsOf(run, now);
      run.progress.version += 1;
      const stored = await storeProgress(tx, {
        vehicle_id: vehicleId,
        rule_id: rule.id,
        progress: run.progress,
      });
      return stored ? news.map((firing) => ({ rule, firing })) : [];
    }),
  );
  const announcements: (() => void)[] = [];
  for (const { rule, firing } of toRaise.flat())
    announcements.push(await raise(services, tx, rule, vehicleId, firing));
  return announcements;
}

function idle(wakeAt: Micros | null): StepResult {
  return { wakeAt, commit: async () => () => undefined };
}

/** Runs a car's rules over its new signals. Alerts, deliveries and the rules' state share one commit. */
export function alertStep(services: Services): VehicleStep {
  const { alerts, bus, live } = services;
  const memories = new Map<number, Memory>();
  bus.subscribe(resync, () => memories.clear());
  bus.subscribe(vehicleDeleted, ({ id }) => memories.delete(id));
  live.onChange((samples) => {
    // A pass can come between a signal's commit and its arrival in live state, and then skips it.
    for (const { vehicleId, field, ts } of samples) {
      const memory = memories.get(vehicleId);
      if (memory && ts <= memory.passedUpTo && memory.checked.has(field)) alerts.overdue.add(vehicleId);
    }
  });

  return async (pass) => {
    const { vehicleId, now, dirtyTo } = pass;
    const rules = (await alerts.byVehicle()).get(vehicleId);
    if (!rules) return idle(null);
    const values = await live.of(vehicleId);
    const known = [...values.keys()];
    const fields = new Map(rules.map((rule) => [rule.id, fieldsOf(rule, known)]));
    const checked = new Map([...fields.values()].flat().map((field) => [field, values.get(field)?.ts ?? 0]));
    const digest = rules.map(({ id, revision }) => `${id}.${revision}`).join();
    const memory = memories.get(vehicleId);
    const newest = Math.max(...[...values.values()].map(({ ts }) => ts));
    // Live state cannot vouch for a range that it has not reached, such as that of `markDirty`.
    const thorough = memory?.rules !== digest || (dirtyTo ?? 0) > newest || newest > now + CLOCK_SKEW;
    const isNew = (field: string): boolean => thorough || checked.get(field) !== memory?.checked.get(field);
    const passedUpTo = Math.min(dirtyTo ?? 0, newest);
    if (memory && !thorough && ![...checked.keys()].some(isNew) && (memory.wakeAt ?? Infinity) > now) {
      memory.passedUpTo = passedUpTo;
      return idle(memory.wakeAt);
    }

    const starts = (await loadProgress(services, vehicleId, rules, memory)).map((start) => ({
      ...start,
      // Progress that another replica wrote may be behind on any field.
      fields: (fields.get(start.rule.id) ?? []).filter(
        (field) => isNew(field) || start.progress !== memory?.progress.get(start.rule.id),
      ),
    }));
    const outcomes = await advance(services, pass, starts, thorough);
    const wakeUps = outcomes.flatMap(({ run }) => run.progress.wakeAt ?? []);
    const wakeAt = wakeUps.length > 0 ? Math.max(Math.min(...wakeUps), now + 1) : null;
    return {
      wakeAt,
      commit: async (tx) => {
        const announcements = await store(
          services,
          tx,
          pass,
          outcomes.filter(({ changed }) => changed),
        );
        return () => {
          const progress = new Map(outcomes.map(({ rule, run }) => [rule.id, run.progress]));
          memories.set(vehicleId, { rules: digest, progress, checked, passedUpTo, wakeAt });
          for (const announce of announcements) announce();
        };
      },
    };
  };
}
