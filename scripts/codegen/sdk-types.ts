import { z } from 'zod';
import type { ProcedureInfo } from '../../src/platform/procedure/list.js';
import type { CommandSpec } from '../../src/tesla/commands/index.js';

type Schema = z.core.JSONSchema.JSONSchema;

export const HEADER = '// Written by `npm run codegen` from the router. Do not edit.\n';

function quoted(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

function comment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll('*/', '* /')} */ ` : '';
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
        const description = typeof member === 'object' ? member.description : undefined;
        return `${comment(description)}${quoted(key)}${node.required?.includes(key) ? '' : '?'}: ${visit(member)}`;
      });
      if (node.additionalProperties) {
        members.push(`[key: string]: ${members.length > 0 ? 'unknown' : visit(node.additionalProperties)}`);
      }
      return members.length > 0 ? `{ ${members.join('; ')} }` : 'Record<string, never>';
    };
    const text = visit(root);
    const id = z.globalRegistry.get(schema)?.id;
    if (!id || io === 'input' || text === id) return text;
    this.named.set(id, text);
    return id;
  }
}

/** Every procedure's input and output, with no import from the server. */
export function printSdkTypes(procedures: ProcedureInfo[]): string {
  const printer = new TypePrinter();
  const entries = procedures.map(({ path, type, meta, input, output }) => {
    const given = input ? printer.print(input, 'input') : 'Record<string, never>';
    const result = printer.print((output ?? meta.event) as z.ZodType, 'output');
    return `  ${comment(`${meta.summary}. ${meta.route}`)}\n  '${path}': { type: '${type}'; input: ${given}; output: ${result} };`;
  });
  const types = [...printer.named].sort().map(([name, text]) => `export type ${name} = ${text};`);
  return `${HEADER}\n${types.join('\n')}\n\nexport interface Procedures {\n${entries.join('\n')}\n}\n`;
}

/** What the client needs at run time: the type decides how a procedure is called. */
export function printSdkPaths(procedures: ProcedureInfo[]): string {
  const entries = procedures.map(({ path, type }) => `  '${path}': '${type}',`).join('\n');
  const type = "Record<keyof Procedures, 'query' | 'mutation' | 'subscription'>";
  return `${HEADER}import type { Procedures } from './procedures.js';\n\nexport const PROCEDURE_TYPES: ${type} = {\n${entries}\n};`;
}

function printBranch(procedures: ProcedureInfo[], depth: number): string {
  const nameOf = ({ path }: ProcedureInfo): string => path.split('.')[depth] ?? path;
  const indent = '  '.repeat(depth + 1);
  const members = [...new Set(procedures.map(nameOf))].sort().map((name) => {
    const below = procedures.filter((procedure) => nameOf(procedure) === name);
    const leaf = below.find(({ path }) => path.split('.').length === depth + 1);
    const value = leaf
      ? `${leaf.type === 'subscription' ? 'stream' : 'call'}('${leaf.path}')`
      : printBranch(below, depth + 1);
    return `${indent}  ${quoted(name)}: ${value},\n`;
  });
  return `{\n${members.join('')}${indent}}`;
}

/** The client's methods, written out so that the compiler checks each against its procedure. */
export function printSdkMethods(procedures: ProcedureInfo[]): string {
  return `${HEADER}import type { MethodMakers, Methods } from '../methods.js';

export function createMethods({ call, stream }: MethodMakers): Methods {
  return ${printBranch(procedures, 0)};
}`;
}

export function printCommandTypes(commands: Record<string, CommandSpec>): string {
  const printer = new TypePrinter();
  const entries = Object.entries(commands).map(
    ([name, { params }]) => `  ${quoted(name)}: ${printer.print(params, 'input')};`,
  );
  return `${HEADER}\n/** Each command's parameters. */\nexport interface Commands {\n${entries.join('\n')}\n}`;
}
