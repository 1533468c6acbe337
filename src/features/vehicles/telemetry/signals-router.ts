import { z } from 'zod';
import { SIGNALS } from '../../../domain/signals/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  cursorPaging,
  Id,
  Points,
  type Procedures,
  period,
  periodInMicros,
  procedureWith,
  Timestamp,
  viewedJson,
  withView,
} from '../../../platform/procedure/index.js';
import type { LiveValue, LiveValues } from '../../../signals/index.js';
import { vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { signalHistory } from './history.js';
import { liveView, valueView } from './typed.js';

const procedure = procedureWith({ tag: 'Telemetry' });

const SignalReading = z
  .object({ ts: Timestamp, value: viewedJson(valueView) })
  .meta({ id: 'SignalReading', description: "A signal's value in SI units, and when the car measured it" });
/** Compiled, because checking it is the dearest step of the most frequent request. */
const Readings = withView(z.compile(z.record(z.string(), SignalReading)), liveView);

const SignalDefinition = z
  .object({
    name: z.string(),
    type: z.string(),
    unit: z.string().nullable().describe('The SI unit in which it is stored and served'),
    group: z.string(),
    values: z.array(z.string()).nullable().describe("An enum's spellings"),
  })
  .meta({ id: 'SignalDefinition', description: 'A signal of the catalogue, with its type and unit' });

type Reading = z.infer<typeof SignalReading>;

/** Few of a car's fields change between two requests, and formatting their times is the dearest step. */
const formatted = new WeakMap<LiveValue, Reading>();

function readingOf(live: LiveValue): Reading {
  const known = formatted.get(live);
  if (known) return known;
  const reading = { ts: formatTimestamp(live.ts), value: live.value };
  formatted.set(live, reading);
  return reading;
}

/** A vehicle's live values as the API gives them, by field. */
function liveReadings(values: LiveValues): Record<string, Reading> {
  // No prototype, because a field may have any name.
  const readings: Record<string, Reading> = Object.create(null);
  for (const [field, live] of values) readings[field] = readingOf(live);
  return readings;
}

export const signalsRouter = ({ live, signalLog }: Needs<'live' | 'signalLog'>): Procedures => ({
  catalogue: procedure({ summary: 'List the known signals', route: 'GET /signals', access: can.read() })
    .output(z.array(SignalDefinition))
    .query(() =>
      [...SIGNALS.values()].map((spec) => ({ ...spec, values: spec.enumName && [...spec.values] })),
    ),

  live: procedure({
    summary: "Get the newest value of each of a vehicle's signals",
    route: 'GET /vehicles/{vehicle_id}/live',
    aliases: ['GET /signals/{vehicle_id}/live'],
    access: can.read(vehicle),
    graphql: 'live',
    relations: [{ on: 'Vehicle', field: 'live', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ vehicle_id: Id }))
    .output(
      z
        .object({ vehicle_id: Id, signals: Readings })
        .meta({ id: 'LiveState', description: "The newest value of each of a vehicle's signals" }),
    )
    .query(async ({ input: { vehicle_id } }) => ({
      vehicle_id,
      signals: liveReadings(await live.of(vehicle_id)),
    })),

  history: procedure({
    summary: "Get one signal's history, newest first",
    route: 'GET /vehicles/{vehicle_id}/signals/{field}',
    paged: true,
    aliases: ['GET /signals/{vehicle_id}/{field}/history'],
    access: can.read(vehicle),
    graphql: 'signalHistory',
    relations: [{ on: 'Vehicle', field: 'signalHistory', args: { vehicle_id: 'id' } }],
  })
    .input(
      z.object({
        vehicle_id: Id,
        field: z.string().min(1).max(200),
        ...cursorPaging(1000, 10_000),
        points: Points,
        ...period,
      }),
    )
    .output(z.array(SignalReading))
    .query(async ({ ctx, input }) => {
      const query = { ...input, vehicleId: input.vehicle_id, ...periodInMicros(input) };
      const samples = await signalHistory(signalLog, ctx, query);
      return samples.map(({ ts, value }) => ({ ts: formatTimestamp(ts), value }));
    }),
});
