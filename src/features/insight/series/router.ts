import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import {
  can,
  Id,
  JsonValue,
  type Procedures,
  period,
  periodInMicros,
  procedure,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { type SeriesNeeds, seriesOf } from './series.js';

const Step = z
  .object({ ts: Timestamp, value: JsonValue.describe('In SI units. Null is unknown') })
  .meta({ id: 'SignalStep', description: 'A value that holds until the next step' });

const Series = z
  .object({
    from: Timestamp.describe('Without a start, the first reading'),
    to: Timestamp.describe('Now at the latest. The last step holds until then'),
    thinned: z.boolean().describe('Short steps were left out. The highs and lows stay'),
    steps: z.array(Step).describe('Oldest first'),
  })
  .meta({ id: 'SignalSeries', description: 'What is known of a signal through a period, ready to draw' });

export const seriesRouter = (needs: SeriesNeeds): Procedures => ({
  get: procedure({
    tag: 'Telemetry',
    summary: 'Get one signal as steps, for a chart',
    description:
      'It begins with the value held from before the period. Nothing is known while the car is offline, and no power, speed or temperature while it sleeps.',
    route: 'GET /vehicles/{vehicle_id}/signal-series/{field}',
    access: can.read(vehicle),
    graphql: 'signalSeries',
    relations: [{ on: 'Vehicle', field: 'signal_series', args: { vehicle_id: 'id' } }],
  })
    .input(
      z.object({
        vehicle_id: Id,
        field: z.string().min(1).max(200),
        points: z.int().min(10).max(10_000).default(2000).describe('The most steps to give'),
        ...period,
      }),
    )
    .output(Series)
    .query(async ({ input }) => {
      const { from, to, thinned, steps } = await seriesOf(needs, input, periodInMicros(input));
      return {
        from: formatTimestamp(from),
        to: formatTimestamp(to),
        thinned,
        steps: steps.map(({ ts, value }) => ({ ts: formatTimestamp(ts), value })),
      };
    }),
});
