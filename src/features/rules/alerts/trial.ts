import { fieldsOf, type RuleSpec } from '../../../domain/rules/index.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import { scan } from '../../../signals/index.js';
import { type AlertServices, endedDrives, nameOf, ownerEnvironment } from './inputs.js';
import { freshProgress, Run } from './run.js';
import type { Trial } from './schema.js';

const MOST_FIRINGS = 500;

/** When a rule would have fired, imported history included. Nothing is stored or sent. */
export async function tryRule(
  services: AlertServices,
  spec: RuleSpec,
  { ownerId, vehicleId, from, to }: { ownerId: number; vehicleId: number; from: Micros; to: Micros },
): Promise<Trial> {
  const { signalLog, live } = services;
  const env = {
    ...(await ownerEnvironment(services, ownerId)),
    vehicleName: await nameOf(services, vehicleId),
  };
  const run = new Run(spec, freshProgress(0), env);
  const fields = fieldsOf(spec, [...(await live.of(vehicleId)).keys()]);
  const before = await signalLog.read(vehicleId, fields, { to: from, newestFirst: true, limitPerField: 1 });
  run.feed(
    [...before.values()].flat().sort((a, b) => a.ts - b.ts),
    from,
  );
  run.tickUntil(from - 1);
  run.firings.length = 0;
  for await (const { samples } of scan(signalLog, vehicleId, fields, { from, to })) {
    run.feed(samples, from);
    if (run.firings.length > MOST_FIRINGS) break;
  }
  if (spec.type === 'drive_ended')
    for (const drive of await endedDrives(services, vehicleId, from, to)) run.step(drive.end, { drive });
  run.tickUntil(to);
  return {
    firings: run.firings
      .slice(0, MOST_FIRINGS)
      .map(({ at, message }) => ({ at: formatTimestamp(at), message })),
    truncated: run.firings.length > MOST_FIRINGS,
  };
}
