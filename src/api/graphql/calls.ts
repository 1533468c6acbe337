import type { GraphQLResolveInfo } from 'graphql';
import type { ZodType } from 'zod';
import { type Context, toAppError, type Variant } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { argumentsOf, type Values } from './arguments.js';
import { withUrl } from './downloads.js';
import { camelCase, fieldNameOf, pascalCase } from './names.js';
import type { Field, ShapeReader, Slot } from './shapes.js';
import { openStream } from './subscription.js';

/** A field that calls a procedure: a root field or a relation. */
export interface CallField {
  /** The name of the type that has the field. */
  on: string;
  name: string;
  description: string;
  deprecated?: string | undefined;
  procedure: ProcedureInfo;
  args: Field[];
  result: Slot;
  /** A subscription's gives its stream. */
  call(parent: Values, args: Values, ctx: Context, info: GraphQLResolveInfo): Promise<unknown> | null;
}

const ROOT_TYPES = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };

export function rootField(reader: ShapeReader, declared: ProcedureInfo): CallField {
  const procedure = withUrl(declared);
  const { type, path, meta, output } = procedure;
  const { fields, toInput } = argumentsOf(reader, procedure);
  const streams = type === 'subscription';
  return {
    on: ROOT_TYPES[type],
    name: fieldNameOf(procedure),
    description: meta.description ? `${meta.summary}\n\n${meta.description}` : meta.summary,
    deprecated: meta.deprecated,
    procedure,
    args: fields,
    // listProcedures has checked that the schema is there.
    result: reader.slot((streams ? meta.event : output) as ZodType, 'output', pascalCase(path)),
    call: streams
      ? (_, args, ctx) => openStream((signal) => procedure.call(ctx, toInput(args), signal))
      : (_, args, ctx) => procedure.call(ctx, toInput(args)),
  };
}

export function variantField(reader: ShapeReader, root: CallField, variant: Variant): CallField {
  const { field, summary, input, output, toInput: adapt = (values) => values } = variant;
  const { fields, toInput } = argumentsOf(reader, { path: field, input });
  return {
    ...root,
    name: camelCase(field),
    description: summary,
    args: fields,
    result: output ? reader.slot(output, 'output', pascalCase(field)) : root.result,
    call: async (_, args, ctx) => root.procedure.call(ctx, adapt(toInput(args) as Values)),
  };
}

/** The plain `NOT_FOUND` stays an error: it says that a feature is off. */
export function nullIfMissing(thrown: unknown): null {
  const { status, code } = toAppError(thrown);
  if (status === 404 && code !== 'NOT_FOUND') return null;
  throw thrown;
}

function lookupNameOf({ name, procedure, args, result: { shape } }: CallField): string | undefined {
  if (procedure.type !== 'query' || shape.kind !== 'object') return undefined;
  if (/^find[A-Z]/.test(name)) return name;
  if (procedure.path.endsWith('.latest')) return `find${pascalCase(name)}`;
  const byId = procedure.path.endsWith('.get') && args.some(({ optional }) => !optional);
  return byId ? `find${shape.name}` : undefined;
}

/**
 * A query for one record gains a twin that gives null for a missing one. An error in a field that cannot be
 * null takes the whole reply with it. A field that is named `find…` is such a lookup itself.
 */
export function withLookup(root: CallField): CallField[] {
  const name = lookupNameOf(root);
  if (!name) return [root];
  const lookup: CallField = {
    ...root,
    name,
    description: `${root.description}\n\nNull when there is none.`,
    result: { ...root.result, nullable: true },
    call: (...call) => root.call(...call)?.catch(nullIfMissing) ?? null,
  };
  if (name === root.name) return [lookup];
  return [{ ...root, deprecated: `Use \`${name}\`, which gives null for a missing record.` }, lookup];
}
