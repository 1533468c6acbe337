import { z } from 'zod';
import type { ProcedureInfo } from '../../src/platform/procedure/list.js';
import type { CommandSpec } from '../../src/tesla/commands/index.js';

type Schema = z.core.JSONSchema.JSONSchema;

export const HEADER = '// Written by `npm run codegen` from the router. Do not edit.\n';

function quoted(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

/** On a line of its own: TypeScript gives a comment that follows code on its line to no field. */
function comment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll('*/', '* /')} */\n` : '';
}

function block(members: string[]): string {
  return `{\n${members.join('\n').replace(/^(?=.)/gm, '  ')}\n}`;
}

/** A field that was described before it was made nullable has its description one level down. */
function descriptionOf(node: Schema | boolean | undefined): string | undefined {
  if (typeof node !== 'object') return undefined;
  const present = node.anyOf?.filter(({ type }) => type !== 'null');
  return node.description ?? (present?.length === 1 ? descriptionOf(present[0]) : undefined);
}

function summaryOf({ meta }: ProcedureInfo): string {
  return comment(`${meta.summary}. ${meta.route}`);
}

/** Prints zod schemas as TypeScript. Outputs with an id become named types; inputs are written out. */
export class TypePrinter {
  readonly named = new Map<string, string>();

  print(schema: z.ZodType, io: 'input' | 'output'): string {
    const root = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
    const visit = (node: Schema | boolean | undefined): string => {
      if (typeof node !== 'object') return 'unknown';
      if (node.$ref) {
        const name = node.$ref.replace('#/$defs/', '');
        const text = visit(root.$defs?.[name]);
        if (io === 'input') return `(${text})`;
        this.named.set(name, text);
        return name;
      }
      if (node.not) return 'never';
      if (node.const !== undefined) return JSON.stringify(node.const);
      if (node.enum) return node.enum.map((value) => JSON.stringify(value)).join(' | ');
      const options = node.anyOf ?? node.oneOf;
      if (options) return options.map(visit).join(' | ');
      if (node.allOf) return node.allOf.map((part) => `(${visit(part)})`).join(' & ');
      if (Array.isArray(node.type)) return node.type.map((type) => visit({ ...node, type })).join(' | ');
      if (node.type === 'array') return `Array<${visit(node.items as Schema | undefined)}>`;
      if (node.type !== 'object') return node.type === 'integer' ? 'number' : (node.type ?? 'unknown');
      const members = Object.entries(node.properties ?? {}).map(([key, member]) => {
        const name = `${quoted(key)}${node.required?.includes(key) ? '' : '?'}`;
        return `${comment(descriptionOf(member))}${name}: ${visit(member)};`;
      });
      if (node.additionalProperties) {
        members.push(`[key: string]: ${members.length > 0 ? 'unknown' : visit(node.additionalProperties)};`);
      }
      return members.length > 0 ? block(members) : 'Record<string, never>';
    };
    const text = visit(root);
    const id = z.globalRegistry.get(schema)?.id;
    if (!id || io === 'input' || text === id) return text;
    this.named.set(id, text);
    return id;
  }
}

/** Every procedure's input and output, with no import from the server. */
export function printSdkTypes(procedures: ProcedureInfo[], further: z.ZodType[] = []): string {
  const printer = new TypePrinter();
  const entries = procedures.map((procedure) => {
    const { path, type, meta, input, output } = procedure;
    const given = input ? printer.print(input, 'input') : 'Record<string, never>';
    const result = printer.print((output ?? meta.event) as z.ZodType, 'output');
    const parts = block([`type: '${type}';`, `input: ${given};`, `output: ${result};`]);
    return `${summaryOf(procedure)}'${path}': ${parts};`;
  });
  for (const schema of further) printer.print(schema, 'output');
  const types = [...printer.named].sort().map(([name, text]) => `export type ${name} = ${text};`);
  return `${HEADER}\n${types.join('\n')}\n\nexport interface Procedures ${block(entries)}\n`;
}

/** What the client needs at run time, to call a procedure, page through it and know whether to try it again. */
export function printSdkPaths(procedures: ProcedureInfo[]): string {
  const pathsOf = (wanted: (procedure: ProcedureInfo) => unknown): string =>
    procedures
      .filter(wanted)
      .map(({ path }) => `  '${path}',\n`)
      .join('');
  const types = block(procedures.map(({ path, type }) => `'${path}': '${type}',`));
  return `${HEADER}import type { Procedures } from './procedures.js';

export const PROCEDURE_TYPES: Record<keyof Procedures, 'query' | 'mutation' | 'subscription'> = ${types};

/** The lists that give their next cursor in a \`Link\` header. */
export const CURSOR_PATHS: readonly (keyof Procedures)[] = [
${pathsOf(({ meta }) => meta.paged)}];

/** The mutations that take an idempotency key. */
export const KEYED_PATHS: readonly (keyof Procedures)[] = [
${pathsOf(({ type, input }) => type === 'mutation' && input?.shape.idempotency_key)}];`;
}

/** The procedures nested by their paths, as an object or as its type. */
function printTree(
  procedures: ProcedureInfo[],
  printLeaf: (name: string, procedure: ProcedureInfo) => string,
  depth = 0,
): string {
  const nameOf = ({ path }: ProcedureInfo): string => path.split('.')[depth] ?? path;
  const members = [...new Set(procedures.map(nameOf))].sort().map((name) => {
    const below = procedures.filter((procedure) => nameOf(procedure) === name);
    const leaf = below.find(({ path }) => path.split('.').length === depth + 1);
    return leaf
      ? `${printLeaf(quoted(name), leaf)},`
      : `${quoted(name)}: ${printTree(below, printLeaf, depth + 1)},`;
  });
  return block(members);
}

/** The client's methods, written out so that the compiler checks each against its procedure. */
export function printSdkMethods(procedures: ProcedureInfo[]): string {
  const methods = printTree(
    procedures,
    (name, { type, path }) => `${name}: ${type === 'subscription' ? 'stream' : 'call'}('${path}')`,
  );
  return `${HEADER}import type { MethodMakers, Methods } from '../methods.js';

export function createMethods({ call, stream }: MethodMakers): Methods ${block([`return ${methods};`])}`;
}

function kindOf({ type, meta }: ProcedureInfo): string {
  if (meta.tracked) return meta.tracked === 'always' ? 'Tracked' : 'TrackedWithAfter';
  return { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' }[type];
}

/**
 * The router's type, made of tRPC's public types. Only a JSDoc comment reaches the declarations, where
 * it lets a project without tRPC type-check.
 */
export function printRouterType(procedures: ProcedureInfo[]): string {
  const record = printTree(procedures, (name, procedure) => {
    const mode = procedure.meta.tracked === 'with after' ? ', WithAfter' : '';
    return `${summaryOf(procedure)}${name}: ${kindOf(procedure)}<'${procedure.path}'${mode}>`;
  });
  return `${HEADER}import type { TrpcErrorData } from '../error.js';
import type { Input, Output, Path } from '../types.js';
/** @ts-ignore An optional peer, which only users of AppRouter need. */
import type * as trpc from '@trpc/server';

type Root = { ctx: object; meta: object; errorShape: trpc.TRPCErrorShape<TrpcErrorData>; transformer: false };
type Definition<Given, Result> = {
  meta: object;
  input: Record<never, never> extends Given ? Given | void : Given;
  output: Result;
};
type Stream<Given, Event> = trpc.TRPCSubscriptionProcedure<Definition<Given, AsyncIterable<Event, void, unknown>>>;

type Query<P extends Path> = trpc.TRPCQueryProcedure<Definition<Input<P>, Output<P>>>;
type Mutation<P extends Path> = trpc.TRPCMutationProcedure<Definition<Input<P>, Output<P>>>;
type Subscription<P extends Path> = Stream<Input<P>, Output<P>>;
type Tracked<P extends Path, Start = { lastEventId?: string | null }> = Stream<
  Input<P> & Start,
  { id: string; data: Output<P> | { event: 'position' } }
>;
// tRPC's types cannot make the form of the events depend on the input.
type TrackedWithAfter<P extends Path, WithAfter> = WithAfter extends true
  ? Tracked<P, { after: string } | { lastEventId: string }>
  : Stream<Input<P> & { after?: never }, Output<P>>;

type Routes<WithAfter> = ${record};

/** For \`@trpc/client\` and its bindings. */
export type AppRouter = trpc.TRPCBuiltRouter<Root, Routes<false>>;

/** \`AppRouter\` for a client that passes \`after\` to the live event streams, and so gets \`{id, data}\`. */
export type TrackedAppRouter = trpc.TRPCBuiltRouter<Root, Routes<true>>;`;
}

export function printCommandTypes(commands: Record<string, CommandSpec>): string {
  const printer = new TypePrinter();
  const entries = Object.entries(commands).map(
    ([name, { params }]) => `${quoted(name)}: ${printer.print(params, 'input')};`,
  );
  return `${HEADER}\n/** Each command's parameters. */\nexport interface Commands ${block(entries)}`;
}
