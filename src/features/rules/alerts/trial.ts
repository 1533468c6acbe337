import type { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { MOTION_CONTEXT } from '../../../domain/motion/index.js';
import { fieldsOf } from '../../../domain/rules/index.js';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import { periodInMicros } from '../../../platform/procedure/index.js';
import { scan } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { type Alerts, watchesHealth } from './alerts.js';
import { endedDrives, lastBelieved, ownerEnvironment } from './inputs.js';
import { specOf } from './rules.js';
import { freshProgress, Run } from './run.js';
import type { Trial, TrialInput } from './schema.js';

const MOST_FIRINGS = 500;

export type TrialNeeds = Needs<'db' | 'clock' | 'signalLog' | 'live' | 'settings' | 'geofences'>;

/** When a rule would have fired, imported history included. Nothing is stored or sent. */
export async function tryRule(
  needs: TrialNeeds,
  alerts: Alerts,
  ownerId: number,
  input: z.infer<typeof TrialInput>,
): Promise<Trial> {
  const { db, clock, signalLog, live } = needs;
  if (watchesHealth(input)) throw badRequest(`type: ${input.type} has no history to try.`);
  const range = periodInMicros(input);
  const to = Math.min(range.to ?? Infinity, clock.now() + 1);
  const from = range.from ?? to - 30 * DAY;
  if (from >= to || to - from > 366 * DAY) throw badRequest('from: Expected a time in the year before `to`.');

  const spec = specOf(input);
  const vehicleId = input.vehicle_id;
  const env = { ...(await ownerEnvironment(needs, ownerId)), vehicleName: await alerts.nameOf(vehicleId) };
  const run = new Run(spec, freshProgress(0), env);
  const fields = fieldsOf(spec, [...(await live.of(vehicleId)).keys()]);
  const before = await signalLog.read(vehicleId, fields, {
    to: from,
    newestFirst: true,
    limitPerField: MOTION_CONTEXT,
  });
  run.feed(lastBelieved(before), from);
  run.tickUntil(from - 1);
  run.firings.length = 0;
  for await (const { samples } of scan(signalLog, vehicleId, fields, { from, to })) {
    run.feed(samples, from);
    if (run.firings.length > MOST_FIRINGS) break;
  }
  if (spec.type === 'drive_ended')
    for (const { drive } of await endedDrives(db, [vehicleId], from, to)) run.step(drive.end, { drive });
  run.tickUntil(to);
  return {
    firings: run.firings
      .slice(0, MOST_FIRINGS)
      .map(({ at, message }) => ({ at: formatTimestamp(at), message })),
    truncated: run.firings.length > MOST_FIRINGS,
  };
}
