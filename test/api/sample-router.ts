import { EventEmitter, on, once } from 'node:events';
import { z } from 'zod';
import { defineError } from '../../src/domain/errors.js';
import {
  can,
  defineResource,
  Id,
  Message,
  type ProcedureMeta,
  paging,
  procedure,
  type Route,
  router,
} from '../../src/platform/procedure/index.js';

/** Tests drive the sample procedures, and watch them, through this. */
export const wire = new EventEmitter();
export const flood = { pulled: 0, ended: 0 };

const WIDGET = defineResource({ name: 'widget', param: 'id', table: 'widgets', owner: 'user' });
const slowDown = defineError('SAMPLE_SLOW_DOWN', 429, 'Slow down.');

const Echo = z.object({ got: z.unknown() }).meta({ id: 'Echo' });
const Tick = z.object({ event: z.string(), text: z.string() }).meta({ id: 'Tick' });
const echo = ({ input }: { input: unknown }) => ({ got: input });

export function sample(route: Route, more: Partial<ProcedureMeta> = {}) {
  return procedure({ summary: `Sample for ${route}`, tag: 'Samples', route, access: can.read(), ...more });
}

export const sampleRouter = router({
  widgets: router({
    list: sample('GET /widgets', { aliases: ['GET /makers/{maker}/widgets'] })
      .input(
        z.object({
          maker: z.union([Id, z.string().length(17)]).optional(),
          ratio: z.number().nullable().optional().describe('Any ratio'),
          shiny: z.boolean().optional(),
          ids: z.array(Id).optional(),
          size: z.literal([1, 2]).optional(),
          name: z.string().optional(),
          limit: paging().limit,
        }),
      )
      .output(Echo)
      .query(echo),
    get: sample('GET /widgets/{id}', { access: can.read(WIDGET) })
      .input(z.object({ id: Id }))
      .output(Echo)
      .query(() => WIDGET.missing()),
    update: sample('PUT /widgets/{id}', { errors: [409] })
      .input(z.object({ id: Id }))
      .input(z.object({ count: z.int32().optional(), name: z.string().optional() }))
      .output(Echo)
      .mutation(echo),
    create: sample('POST /widgets', { status: 201 })
      .input(z.object({ name: z.string() }).refine(({ name }) => name !== 'root', 'Reserved name'))
      .output(Echo)
      .mutation(echo),
    command: sample('POST /widgets/{id}/command')
      .input(z.looseObject({ id: Id }))
      .output(Echo)
      .mutation(echo),
    sync: sample('POST /widgets/sync', { status: 202 })
      .output(z.string())
      .mutation(() => 'queued'),
  }),
  bulk: sample('POST /bulk', { bodyLimitBytes: 2 * 1024 * 1024, checksOwnInput: true })
    .input(z.object({ text: z.string() }))
    .output(z.object({ length: z.int32() }))
    .mutation(({ input }) => ({ length: input.text.length })),
  login: sample('GET /login', { status: 302, access: can.anyone('read') })
    .output(z.object({ url: z.string() }))
    .query(() => ({ url: '/signed-in' })),
  limited: sample('GET /limited')
    .output(Message)
    .query(() => {
      throw slowDown(undefined, { retryAfterSeconds: 6.2 });
    }),
  broken: sample('GET /broken')
    .output(Message)
    .query(() => {
      throw new Error('hunter2');
    }),
  slow: sample('GET /slow')
    .output(Message)
    .query(async () => {
      const released = once(wire, 'release');
      wire.emit('started');
      await released;
      return { message: 'done' };
    }),
  ticks: sample('GET /ticks', { event: Tick })
    .input(z.object({ widget: Id.optional() }))
    .subscription(async function* ({ input, signal }) {
      if (input.widget) WIDGET.missing();
      for await (const [tick] of on(wire, 'tick', { signal })) {
        if (tick instanceof Error) throw tick;
        if (tick === null) return;
        yield tick as z.infer<typeof Tick>;
      }
    }),
  flood: sample('GET /flood', { event: Tick }).subscription(async function* () {
    try {
      while (flood.pulled++ < 1000) yield { event: 'blob', text: 'x'.repeat(256 * 1024) };
    } finally {
      flood.ended++;
    }
  }),
});
