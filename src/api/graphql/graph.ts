import { type GraphQLResolveInfo, responsePathAsArray } from 'graphql';
import type { ZodType } from 'zod';
import type { Context, Relation } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { argumentsOf, type Values } from './arguments.js';
import { camelCase, fieldNameOf, pascalCase, settleNames } from './names.js';
import { type Field, type NamedShape, ShapeReader, type Slot } from './shapes.js';
import { openStream } from './subscription.js';

/** A field that calls a procedure: a root field or a relation. */
export interface CallField {
  /** The name of the type that has the field. */
  on: string;
  name: string;
  procedure: ProcedureInfo;
  args: Field[];
  result: Slot;
  /** A subscription's gives its stream. */
  call(parent: Values, args: Values, ctx: Context, info: GraphQLResolveInfo): Promise<unknown> | null;
}

interface Graph {
  types: NamedShape[];
  calls: CallField[];
}

const ROOT_TYPES = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };

/** The types and fields that the procedures make. Throws when they do not fit together. */
export function graphOf(procedures: ProcedureInfo[]): Graph {
  const reader = new ShapeReader();
  // Sorted, so that a type's derived name does not depend on the order of the routers.
  const roots = procedures
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map((each) => rootField(reader, each));
  settleNames(reader.types);
  const relations = roots.flatMap((root) =>
    (root.procedure.meta.relations ?? []).map((relation) => relationField(reader, root, relation)),
  );
  const graph = { types: reader.types, calls: [...roots, ...relations] };
  checkFieldNames(graph);
  return graph;
}

function rootField(reader: ShapeReader, procedure: ProcedureInfo): CallField {
  const { type, path, meta, output } = procedure;
  const { fields, toInput } = argumentsOf(reader, procedure);
  const streams = type === 'subscription';
  return {
    on: ROOT_TYPES[type],
    name: fieldNameOf(procedure),
    procedure,
    args: fields,
    // listProcedures has checked that the schema is there.
    result: reader.slot((streams ? meta.event : output) as ZodType, 'output', pascalCase(path)),
    call: streams
      ? (_, args, ctx) => openStream((signal) => procedure.call(ctx, toInput(args), signal))
      : (_, args, ctx) => procedure.call(ctx, toInput(args)),
  };
}

function relationField(reader: ShapeReader, { procedure, result }: CallField, relation: Relation): CallField {
  const refusal = (reason: string): Error =>
    new Error(`The relation ${relation.on}.${relation.field} of ${procedure.path} ${reason}.`);
  const parentType = reader.types.find(({ name }) => name === relation.on);
  if (procedure.type !== 'query') throw refusal('needs a query');
  if (parentType?.kind !== 'object') throw refusal('is on a type that no procedure returns');
  const links = Object.entries(relation.args);
  for (const [inputKey, parentKey] of links) {
    if (!procedure.input?.shape[inputKey]) throw refusal(`fills ${inputKey}, which is not an input`);
    if (!parentType.fields.some(({ key }) => key === parentKey)) {
      throw refusal(`reads ${parentKey}, which ${relation.on} does not have`);
    }
  }
  const { fields, toInput } = argumentsOf(reader, procedure, Object.keys(relation.args));
  return {
    on: relation.on,
    name: camelCase(relation.field),
    procedure,
    args: fields,
    // Nullable, so that a relation that fails for one parent does not take the whole list with it.
    result: { ...result, nullable: true },
    call(parent, args, ctx, { path }) {
      const filled = links.map(([inputKey, parentKey]) => [inputKey, parent[parentKey] ?? null]);
      if (filled.some(([, value]) => value === null)) return null;
      const input = { ...(toInput(args) as Values), ...Object.fromEntries(filled) };
      const place = responsePathAsArray(path).filter((key) => typeof key === 'string');
      return procedure.call({ ...ctx, relation: place.join('.') }, input);
    },
  };
}

function checkFieldNames({ types, calls }: Graph): void {
  const owners = new Map<string, string>();
  const claim = (coordinate: string, owner: string): void => {
    const other = owners.get(coordinate);
    if (other) throw new Error(`${other} and ${owner} both claim ${coordinate} in GraphQL.`);
    owners.set(coordinate, owner);
  };
  for (const type of types) {
    if ('fields' in type) for (const { name, key } of type.fields) claim(`${type.name}.${name}`, key);
  }
  for (const { on, name, procedure, args } of calls) {
    claim(`${on}.${name}`, procedure.path);
    for (const arg of args) claim(`${on}.${name}(${arg.name}:)`, arg.key);
  }
}
