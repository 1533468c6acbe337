import { EventEmitter, on } from 'node:events';
import { z } from 'zod';
import { defineError } from '../../../src/domain/errors.js';
import {
  batched,
  can,
  Id,
  type ProcedureMeta,
  paging,
  period,
  procedure,
  router,
  Timestamp,
} from '../../../src/platform/procedure/index.js';

let routes = 0;

/** A procedure whose test cares about neither its route nor its access rule. */
export function define(meta: Partial<ProcedureMeta> = {}) {
  return procedure({ summary: 'Test', tag: 'Test', route: `GET /${routes++}`, access: can.read(), ...meta });
}

const asleep = defineError('TEST_ASLEEP', 409, 'The car is asleep.');

const Vehicle = z
  .object({ id: Id, vin: z.string(), display_name: z.string(), twin_id: Id.nullable() })
  .meta({ id: 'Vehicle' });
export const MEASURES = Array.from({ length: 40 }, (_, index) => `m${index}`);
const Drive = z
  .object({
    id: Id,
    vehicle_id: Id,
    distance_m: z.number(),
    ...Object.fromEntries(MEASURES.map((name) => [name, z.number().optional()])),
  })
  .meta({ id: 'Drive' });
const Signal = z.object({ field: z.string(), value: z.unknown(), ts: Timestamp });
const Step = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('wait'), duration_s: z.int32() }),
  z.object({ kind: z.enum(['lock', 'unlock']), door_name: z.string() }),
]);

/** Thirty vehicles with six drives each, and probes into what the procedures saw. */
export function createFleet() {
  const vehicles = Array.from({ length: 30 }, (_, index) => ({
    id: index + 1,
    vin: `VIN${index + 1}`,
    display_name: `Car ${index + 1}`,
    twin_id: index === 0 ? 2 : null,
  }));
  const feed = new EventEmitter();
  const loads: number[][] = [];
  const inputs: unknown[] = [];
  const signals: (AbortSignal | undefined)[] = [];
  const drivesOf = batched(async (_ctx, ids: readonly number[]) => {
    loads.push([...ids]);
    return ids.map((id) =>
      [1, 2, 3, 4, 5, 6].map((n) => ({ id: id * 10 + n, vehicle_id: id, distance_m: n })),
    );
  });
  const record = ({ input }: { input: unknown }) => inputs.push(input) > 0;

  const api = router({
    vehicles: {
      list: define()
        .output(z.array(Vehicle))
        .query(() => vehicles),
      get: define({
        relations: [
          { on: 'Drive', field: 'vehicle', args: { id: 'vehicle_id' } },
          { on: 'Vehicle', field: 'twin', args: { id: 'twin_id' } },
        ],
      })
        .input(z.object({ id: Id }))
        .output(Vehicle.nullable())
        .query(({ input }) => vehicles[input.id - 1] ?? null),
      locked: define({ relations: [{ on: 'Vehicle', field: 'locked', args: { id: 'id' } }] })
        .input(z.object({ id: Id }))
        .output(z.boolean())
        .query(({ input }) => {
          if (input.id === 2) throw asleep(undefined, { details: { since_s: 5 } });
          return true;
        }),
    },
    drives: {
      list: define({ relations: [{ on: 'Vehicle', field: 'drives', args: { vehicle_id: 'id' } }] })
        .input(z.object({ vehicle_id: Id, ...period, ...paging() }))
        .output(z.array(Drive))
        .query(async ({ ctx, input }) => (await drivesOf(ctx, input.vehicle_id)).slice(0, input.limit)),
      page: define()
        .input(z.object(paging(1000)))
        .output(z.object({ total: z.int(), drives: z.array(Drive) }))
        .query(() => ({ total: 2 ** 40, drives: [] })),
    },
    steps: define()
      .output(z.object({ all_steps: z.array(Step), raw_data: z.record(z.string(), z.unknown()) }))
      .query(() => ({
        all_steps: [
          { kind: 'wait', duration_s: 3 },
          { kind: 'unlock', door_name: 'rear' },
        ],
        raw_data: { snake_key: 1 },
      })),
    save: define()
      .input(
        z.object({
          display_name: z.string().optional(),
          note: z.string().nullish(),
          max_count: z.int32().default(7),
          stops: z.array(z.object({ radius_m: z.number(), place_name: z.string().optional() })).optional(),
          step: Step.optional(),
          config: z.unknown().optional(),
        }),
      )
      .output(z.boolean())
      .mutation(record),
    command: define()
      .input(z.looseObject({ vehicle_id: Id }))
      .output(z.boolean())
      .mutation(record),
    crash: define()
      .output(z.string())
      .query(() => {
        throw new Error('password=hunter2');
      }),
    signals: define({ event: Signal })
      .input(z.object({ vehicle_id: Id }))
      .subscription(async function* ({ signal }) {
        signals.push(signal);
        const events = on(feed, 'signal', { signal });
        feed.emit('listening');
        for await (const [event] of events) {
          if (event instanceof Error) throw event;
          yield event;
        }
      }),
  });
  return { api, feed, loads, inputs, signals, asleep };
}
