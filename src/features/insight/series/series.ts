import { asNumber } from '../../../domain/signals/readings.js';
import { type Change, type Step, Stepper } from '../../../domain/steps.js';
import { Thinner } from '../../../domain/thinning.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import { scan, type TimeRange } from '../../../signals/index.js';
import { StateEntity } from '../../history/index.js';
import type { Needs } from '../needs.js';

export type SeriesNeeds = Needs<'db' | 'signalLog' | 'clock'>;

export async function seriesOf(
  { db, signalLog, clock }: SeriesNeeds,
  { vehicle_id, field, points }: { vehicle_id: number; field: string; points: number },
  range: TimeRange,
): Promise<{ from: Micros; to: Micros; thinned: boolean; steps: Step[] }> {
  const to = Math.min(range.to ?? Infinity, clock.now() + 1);
  const one = async (before: Micros, newestFirst: boolean) =>
    (await signalLog.read(vehicle_id, [field], { to: before, limitPerField: 1, newestFirst })).get(
      field,
    )?.[0];
  const from = Math.min(to, range.from ?? (await one(to, false))?.ts ?? to);
  if (from === to) return { from, to, thinned: false, steps: [] };

  const held = await one(from, true);
  const since = formatTimestamp(held?.ts ?? from);
  const states = await db.em().find(
    StateEntity,
    {
      vehicle_id,
      started_at: { $lt: formatTimestamp(to) },
      $or: [{ ended_at: null }, { ended_at: { $gt: since } }],
    },
    { orderBy: { started_at: 'asc' }, fields: ['state', 'started_at'], disableIdentityMap: true },
  );
  const thinner = new Thinner<Step>(points, { first: from, last: to }, ({ value }) => asNumber(value), true);
  let count = 0;
  const changes = states.map(({ state, started_at }): Change => ({ state, ts: toMicros(started_at) }));
  for await (const { samples } of scan(signalLog, vehicle_id, ['Connectivity'], {
    from: held?.ts ?? from,
    to,
  }))
    for (const { ts, value } of samples) if (value !== 'online') changes.push({ ts, state: 'disconnected' });
  changes.sort((a, b) => a.ts - b.ts);
  const stepper = new Stepper(field, changes, from, (step) => {
    count++;
    thinner.add(step);
  });
  if (held) stepper.read(held);
  for await (const { samples } of scan(signalLog, vehicle_id, [field], { from, to }))
    for (const sample of samples) stepper.read(sample);
  stepper.finish();
  return { from, to, thinned: count > points, steps: thinner.result() };
}
