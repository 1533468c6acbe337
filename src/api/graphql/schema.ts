import SchemaBuilder, {
  type InputFieldMap,
  type InputType,
  type ObjectRef,
  type OutputType,
} from '@pothos/core';
import type { AnyTRPCRouter } from '@trpc/server';
import { assertValidSchema, type GraphQLResolveInfo, type GraphQLSchema } from 'graphql';
import type { Context } from '../../platform/procedure/index.js';
import { listProcedures } from '../../platform/procedure/list.js';
import type { Values } from './arguments.js';
import type { CallField } from './calls.js';
import { withArgumentNames } from './errors.js';
import { graphOf } from './graph.js';
import { customScalars } from './scalars.js';
import type { Field, NamedShape, Slot } from './shapes.js';

/** Yoga keeps its own values beside ours. */
export interface GraphContext {
  ctx: Context;
}

interface UserTypes {
  Context: GraphContext;
  Scalars: Record<keyof typeof customScalars, { Input: unknown; Output: unknown }>;
}
type Types = PothosSchemaTypes.ExtendDefaultTypes<UserTypes>;
type Builder = PothosSchemaTypes.SchemaBuilder<Types>;
type FieldBuilder = PothosSchemaTypes.RootFieldBuilder<Types, unknown, 'Object' | 'Query' | 'Mutation'>;

/** The executable schema of a router. Throws, naming the cause, when the procedures cannot form one. */
export function buildSchema(router: AnyTRPCRouter): GraphQLSchema {
  const { types, calls } = graphOf(listProcedures(router));
  const builder = new SchemaBuilder<UserTypes>({});
  for (const [name, type] of Object.entries(customScalars)) {
    builder.addScalarType(name as keyof typeof customScalars, type);
  }
  for (const type of types) addType(builder, type);
  builder.queryType({ description: 'Everything that can be read' });
  if (calls.some(({ on }) => on === 'Mutation'))
    builder.mutationType({ description: 'Everything that changes something, run in the order given' });
  if (calls.some(({ on }) => on === 'Subscription'))
    builder.subscriptionType({ description: 'Streams, served over a WebSocket with graphql-ws' });
  for (const call of calls) addCall(builder, call);
  const schema = builder.toSchema({ sortSchema: true });
  assertValidSchema(schema);
  return schema;
}

/** Pothos takes a type's name in place of its ref, but its typings know only the names seen at compile time. */
function byName<Ref = ObjectRef<Types, Values>>(name: string): Ref {
  return name as Ref;
}

function addType(builder: Builder, type: NamedShape): void {
  const { name, description } = type;
  if (type.kind === 'enum') {
    builder.enumType(name, { description, values: type.values });
  } else if (type.kind === 'union') {
    builder.unionType(name, {
      description,
      types: [...new Set(type.members.values())].map((member) => byName(member.name)),
      resolveType: (value) => type.members.get(value[type.discriminator])?.name,
    });
  } else if (type.kind === 'input') {
    builder.inputType(name, { description, fields: (t) => inputFields(type.fields, t, t.field) });
  } else {
    builder.objectRef<Values>(name).implement({
      description,
      fields: (t) =>
        Object.fromEntries(
          type.fields.map((field) => [
            field.name,
            t.field({
              ...output(t, field),
              description: field.description,
              deprecationReason: field.deprecated,
              extensions: { costly: field.costly },
              resolve: field.read ?? ((row) => row[field.key]),
            }),
          ]),
        ),
    });
  }
}

function addCall(builder: Builder, field: CallField): void {
  const { on, name, description, deprecated, procedure, args, result, call } = field;
  const options = (t: Pick<FieldBuilder, 'listRef' | 'arg'>) => ({
    ...output(t, result),
    description,
    deprecationReason: deprecated,
    args: inputFields(args, t.arg, t.arg),
    extensions: { procedure: procedure.path },
  });
  const resolve = (
    parent: unknown,
    values: Values,
    { ctx }: GraphContext,
    info: GraphQLResolveInfo,
  ): unknown =>
    call(parent as Values, values, ctx, info)?.catch((thrown) =>
      Promise.reject(withArgumentNames(thrown, args)),
    );
  if (on === 'Query') builder.queryField(name, (t) => t.field({ ...options(t), resolve }));
  else if (on === 'Mutation') builder.mutationField(name, (t) => t.field({ ...options(t), resolve }));
  else if (on === 'Subscription') {
    builder.subscriptionField(name, (t) =>
      t.field({
        ...options(t),
        subscribe: (parent, values, ctx, info) =>
          resolve(parent, values, ctx, info) as Promise<AsyncIterable<unknown>>,
        resolve: (event) => event,
      }),
    );
  } else builder.objectField(byName(on), name, (t) => t.field({ ...options(t), resolve }));
}

/** Typed as JSON, the one type whose resolver may give anything. */
function output(t: Pick<FieldBuilder, 'listRef'>, slot: Slot): { type: 'JSON'; nullable: boolean } {
  const { shape } = slot;
  const nullable = slot.nullable || slot.optional;
  if (shape.kind !== 'list') return { type: byName(shape.name), nullable };
  const item = output(t, shape.item);
  const list: OutputType<Types> = t.listRef(item.type, { nullable: item.nullable });
  return { type: list as unknown as 'JSON', nullable };
}

type InputLists = Pick<PothosSchemaTypes.InputFieldBuilder<Types, 'Arg'>, 'listRef'>;

interface InputOptions {
  type: InputType<Types>;
  required: boolean;
  description?: string;
  defaultValue?: unknown;
}

function input(t: InputLists, slot: Slot): InputOptions {
  const { shape } = slot;
  const required = !slot.nullable && !slot.optional;
  if (shape.kind !== 'list') return { type: byName(shape.name), required };
  const item = input(t, shape.item);
  return { type: t.listRef(item.type, { required: item.required }), required };
}

function inputFields(
  fields: Field[],
  t: InputLists,
  make: (options: InputOptions) => InputFieldMap[string],
): InputFieldMap {
  return Object.fromEntries(
    fields.map((field) => [field.name, make.call(t, { ...input(t, field), ...documentation(field) })]),
  );
}

/** GraphQL cannot print an object as a JSON scalar's default, so structured defaults are described instead. */
function documentation({ shape, description, defaultValue }: Field): Partial<InputOptions> {
  const plain = shape.kind === 'list' ? [defaultValue].flat() : [defaultValue];
  const structured = plain.some((value) => typeof value === 'object' && value !== null);
  if (!structured) return { description, defaultValue };
  return {
    description: [description, `Default: ${JSON.stringify(defaultValue)}`].filter(Boolean).join('\n\n'),
  };
}
