import { type ZodObject, z } from 'zod';
import { badFields } from './errors.js';
import type { Call, Context } from './gate.js';
import type { ProcedureMeta } from './meta.js';
import { nearestName } from './nearest.js';
import { preferenceOf } from './preferences.js';
import { findStrays, type Stray } from './strays.js';

const NO_INPUT = z.object({});
const REHEARSAL = /^(dry[_-]?run|preview)$/i;
const YES = /^(true|1|yes|on)$/i;
const FIELDS_SHOWN = 20;
const LONGEST_NAME = 100;
// A proxy commonly has 4 KB for all of a reply's headers.
const LONGEST_HEADER = 1000;

const inputs = new WeakMap<ProcedureMeta, ZodObject>();

/** tRPC shows a middleware the procedure's meta, but not its input schema. */
export function rememberInput(meta: ProcedureMeta, input: ZodObject | undefined): void {
  inputs.set(meta, input ?? NO_INPUT);
}

/**
 * Names the input that the call would ignore. Throws a 400 when that asks for a rehearsal, or when the caller
 * prefers strict handling. GraphQL has refused unknown arguments already.
 */
export function screenInput(call: Call): void {
  const { ctx, meta } = call;
  const schema = inputs.get(meta);
  if (!schema || !namesIgnored(ctx)) return;
  const strict = prefersStrict(ctx);
  if (strict) setHeader(ctx, 'preference-applied', 'handling=strict');
  const strays = nameIgnored(call);
  const rehearsal = strays.find(asksForRehearsal) ?? freeFormRehearsal(call, schema);
  if (rehearsal) throw badFields([rehearsalFault(rehearsal, schema)]);
  if (strict && strays.length > 0 && !meta.foreignInput)
    throw badFields(strays.slice(0, FIELDS_SHOWN).map(strayFault));
}

/** Finds what the call would ignore, and adds it to the reply's `Ignored-Fields`, which a batch shares. */
export function nameIgnored({ ctx, meta, type, input }: Omit<Call, 'path'>): Stray[] {
  const schema = inputs.get(meta) ?? NO_INPUT;
  const inInput = meta.foreignInput ? [] : findStrays(schema, input);
  // tRPC itself adds this one when it reconnects.
  const strays = inInput.filter(({ path }) => type !== 'subscription' || path[0] !== 'lastEventId');
  for (const [name, value] of ctx.unread ?? [])
    strays.push({ path: [name], value, known: Object.keys(schema.shape) });
  if (strays.length === 0 || meta.foreignInput) return strays;
  addToHeader(ctx, strays.slice(0, LONGEST_HEADER).map(nameOf));
  return strays;
}

/** For fields that a call takes, but not beside its other input. They are named or refused as unknown ones are. */
export function ignoreFields(ctx: Context, fields: string[], message: string): void {
  if (fields.length === 0) return;
  if (!namesIgnored(ctx) || prefersStrict(ctx)) throw badFields(fields.map((field) => ({ field, message })));
  addToHeader(ctx, fields);
}

function namesIgnored({ request }: Context): boolean {
  return request.transport === 'rest' || request.transport === 'trpc';
}

function prefersStrict({ request }: Context): boolean {
  return preferenceOf(request.headers, 'handling') === 'strict';
}

function addToHeader(ctx: Context, names: string[]): void {
  ctx.ignored ??= new Set();
  for (const name of names) ctx.ignored.add(name);
  setHeader(ctx, 'ignored-fields', headerOf(ctx.ignored));
}

function setHeader({ response }: Context, name: string, value: string): void {
  if (response && !response.headersSent) response.setHeader(name, value);
}

/** Through a buffer, which mends a surrogate pair that the cut has split. */
function nameOf({ path }: Stray): string {
  return Buffer.from(path.join('.').slice(0, LONGEST_NAME)).toString();
}

function headerOf(names: Set<string>): string {
  const shown: string[] = [];
  let length = 0;
  for (const name of names) {
    const encoded = encodeURIComponent(name) || '""';
    length += encoded.length + 2;
    if (length > LONGEST_HEADER) return [...shown, '...'].join(', ');
    shown.push(encoded);
  }
  return shown.join(', ');
}

/** An empty value counts, as that is how `?dry_run` arrives. */
function isYes(value: unknown): boolean {
  return [value].flat().some((one) => one === '' || (typeof one !== 'object' && YES.test(String(one))));
}

function asksForRehearsal({ path, value }: Stray): boolean {
  return REHEARSAL.test(path.at(-1) as string) && isYes(value);
}

/** Where any field is welcome, `preview` may be a setting or another service's word. `dry_run` is neither. */
function freeFormRehearsal({ meta, input }: Call, schema: ZodObject): Stray | undefined {
  if (!(meta.foreignInput || schema.def.catchall) || 'dry_run' in schema.shape) return undefined;
  const { dry_run: value } = input as { dry_run?: unknown };
  return isYes(value) ? { path: ['dry_run'], value, known: [] } : undefined;
}

function rehearsalFault(stray: Stray, { shape }: ZodObject): Fault {
  const field = nameOf(stray);
  const nearest = Object.keys(shape).find((name) => REHEARSAL.test(name)) ?? null;
  if (nearest === field) return strayFault(stray);
  const advice = nearest ? `This call takes ${nearest} instead` : 'This call has no dry run or preview';
  return { field, message: `${advice}. Nothing was done`, nearest };
}

interface Fault {
  field: string;
  message: string;
  nearest: string | null;
}

function strayFault(stray: Stray): Fault {
  const field = nameOf(stray);
  const name = stray.path.at(-1) as string;
  if (stray.known.includes(name))
    return { field, message: 'Not read in this part of the request, or given twice', nearest: name };
  const nearest = nearestName(name, stray.known);
  const advice = nearest ? `The nearest is ${nearest}` : 'None is taken here';
  return { field, message: `Unknown field. ${advice}`, nearest };
}
