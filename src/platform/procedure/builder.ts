import { initTRPC, type TRPCRouterRecord } from '@trpc/server';
import type { ZodObject } from 'zod';
import { notFound } from '../../domain/errors.js';
import type { AiFeature, Config } from '../config/index.js';
import { toAppError, toTrpcError } from './errors.js';
import type { Context } from './gate.js';
import { screenInput } from './ignored-input.js';
import { checkInput } from './input-check.js';
import type { ProcedureMeta } from './meta.js';
import { inOneSpelling, withSpellings } from './period-spellings.js';
import { withLastEventId } from './streams.js';

const trpc = initTRPC
  .context<Context>()
  .meta<ProcedureMeta>()
  .create({
    isDev: false,
    sse: { ping: { enabled: true, intervalMs: 15_000 } },
    errorFormatter: ({ shape, error }) => {
      const { message, code, status, details, retryAfterSeconds } = toAppError(error);
      // tRPC has no code of its own for it.
      if (status === 410) shape.data.httpStatus = status;
      return { ...shape, message, data: { ...shape.data, code, details, retry_after_s: retryAfterSeconds } };
    },
  });

function assertFeatureOn(config: Config, features: readonly AiFeature[] | undefined): void {
  if (!features || features.some((feature) => config.AI_FEATURES.includes(feature))) return;
  throw notFound('This feature is off. The setting AI_FEATURES turns it on.');
}

// One middleware for all of this, because tRPC copies its options several times for each.
const guarded = trpc.procedure.use(async ({ ctx, meta, path, type, getRawInput, next }) => {
  try {
    if (!meta) throw new Error(`${path} declares no access rule.`);
    assertFeatureOn(ctx.config, meta.feature);
    // No input means no fields, so a call whose fields are all optional needs none, as in REST.
    const given = (await getRawInput()) ?? {};
    const call = { ctx, path, type, meta, input: meta.tracked ? withLastEventId(given, ctx.request) : given };
    // Before the gate, which looks up the ids that the input names.
    if (!meta.checksOwnInput) checkInput(call.input);
    return await ctx.gate.pass(call, async (caller) => {
      screenInput(call);
      // tRPC takes both at once, though its types name them one by one.
      const onward = { ctx: { caller }, getRawInput: async () => call.input };
      const result = await next(onward as Pick<typeof onward, 'ctx'>);
      if (!result.ok) throw toAppError(result.error);
      if (type !== 'subscription') return result;
      return {
        ...result,
        data: ctx.gate.follow(call, caller, result.data as AsyncIterable<unknown>),
      };
    });
  } catch (thrown) {
    const error = toAppError(thrown);
    if (error.code === 'INTERNAL_ERROR') ctx.log.error({ err: error.cause, path }, 'A call failed');
    throw toTrpcError(error);
  }
});

/** The only way to make a procedure, so none can go without an access rule or skip the gate. */
export function procedure(meta: ProcedureMeta): typeof guarded {
  return takingEverySpelling(guarded.meta(meta));
}

function takingEverySpelling(builder: typeof guarded): typeof guarded {
  const input = (declared: ZodObject): unknown => {
    const spelled = withSpellings(declared);
    if (!spelled) return builder.input(declared);
    return builder
      .input(spelled)
      .use(async ({ ctx, input, next }) => next({ input: await inOneSpelling(ctx, input, declared) }));
  };
  return { ...builder, input: input as typeof builder.input };
}

/** `procedure` for a router, with what all of its procedures have in common, such as their tag. */
export function procedureWith<Shared extends keyof ProcedureMeta>(
  shared: Pick<ProcedureMeta, Shared>,
): (meta: Omit<ProcedureMeta, Shared> & Partial<ProcedureMeta>) => typeof guarded {
  return (meta) => procedure({ ...shared, ...meta } as ProcedureMeta);
}

export const router = trpc.router;

/** A router's procedures, by name. */
export type Procedures = TRPCRouterRecord;
