import type { AnyTRPCProcedure, AnyTRPCRouter, TRPCProcedureType } from '@trpc/server';
import { ZodDefault, ZodObject, ZodOptional, ZodPrefault, ZodType } from 'zod';
import type { Context } from './gate.js';
import { rememberInput } from './ignored-input.js';
import type { ProcedureMeta } from './meta.js';
import { replaceParameters, routesOf } from './routes.js';

/** What a generator knows of a procedure. */
export interface ProcedureInfo {
  /** As in tRPC: `vehicles.list`. */
  path: string;
  type: TRPCProcedureType;
  meta: ProcedureMeta;
  input: ZodObject | undefined;
  /** A subscription has none: `meta.event` describes its events. */
  output: ZodType | undefined;
  /** Runs the whole middleware chain. A subscription gives an async iterable. Read failures with `toAppError`. */
  call(ctx: Context, input: unknown, signal?: AbortSignal): Promise<unknown>;
}

/** Every procedure of the router. Throws when one cannot be served on every transport. */
export function listProcedures(router: AnyTRPCRouter): ProcedureInfo[] {
  const entries = Object.entries(router._def.procedures as Record<string, AnyTRPCProcedure>);
  const procedures = entries.map(([path, procedure]) => describe(path, procedure));
  checkRoutes(procedures);
  return procedures;
}

function describe(path: string, procedure: AnyTRPCProcedure): ProcedureInfo {
  // tRPC keeps `output` in the definition but leaves it out of the type.
  const definition = procedure._def as typeof procedure._def & { output?: unknown };
  const { type } = definition;
  const meta = definition.meta as ProcedureMeta | undefined;
  const output = definition.output instanceof ZodType ? definition.output : undefined;
  if (!meta?.access) throw new Error(`${path} has no access rule. Make it with procedure(meta).`);
  if (type === 'subscription' && !meta.event) throw new Error(`${path} has no event schema in its meta.`);
  if (type !== 'subscription' && !output) throw new Error(`${path} has no zod output schema.`);
  const input = inputOf(path, definition.inputs);
  rememberInput(meta, input);
  return {
    path,
    type,
    meta,
    input,
    output,
    // Directly, because createCaller builds a proxy on every call.
    call: (ctx, given, signal) =>
      procedure({ ctx, path, type, signal, batchIndex: 0, getRawInput: async () => given }),
  };
}

/** tRPC merges the results of chained `.input()` calls, so their fields are merged here. */
function inputOf(path: string, parsers: unknown[]): ZodObject | undefined {
  const [first, ...rest] = parsers.map((parser) => objectOf(path, parser));
  return first && rest.reduce((merged, next) => merged.safeExtend(next.shape), first);
}

function objectOf(path: string, parser: unknown): ZodObject {
  if (parser instanceof ZodObject) return parser;
  if (parser instanceof ZodOptional || parser instanceof ZodDefault || parser instanceof ZodPrefault) {
    return objectOf(path, parser.unwrap());
  }
  throw new Error(`The input of ${path} must be a zod object.`);
}

function checkRoutes(procedures: ProcedureInfo[]): void {
  const owners = new Map<string, string>();
  for (const { path, type, meta, input } of procedures) {
    for (const route of routesOf(meta)) {
      const name = `${route.method} ${route.path}`;
      const stray = route.parameters.find((parameter) => !Object.hasOwn(input?.shape ?? {}, parameter));
      if (stray) throw new Error(`${path} has {${stray}} in ${name}, but no such input field.`);
      if (type === 'subscription' && route.method !== 'GET') {
        throw new Error(`${path} is a subscription, so ${name} must be a GET.`);
      }
      const pattern = replaceParameters(name, () => '{}');
      if (owners.has(pattern)) throw new Error(`${owners.get(pattern)} and ${path} both claim ${name}.`);
      owners.set(pattern, path);
    }
  }
}
