import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { pascalCase } from './names.js';
import { type Field, isLoose, type Shape, type ShapeReader, scalar } from './shapes.js';
import { unwrap } from './unwrap.js';

export type Values = Record<string, unknown>;

/** The arguments of a procedure's field, and the way from their values to the procedure's input. */
export interface Arguments {
  fields: Field[];
  toInput(args: Values): unknown;
}

/** `hidden` names the inputs that a relation fills from its parent. */
export function argumentsOf(
  reader: ShapeReader,
  { input, path }: Pick<ProcedureInfo, 'input' | 'path'>,
  hidden: string[] = [],
): Arguments {
  if (!input) return { fields: [], toInput: () => undefined };
  if (isLoose(input)) {
    const optional = Object.entries(input.shape).every(
      ([key, schema]) => hidden.includes(key) || unwrap(schema, 'input').optional,
    );
    const known = Object.keys(input.shape).filter((key) => !hidden.includes(key));
    const description = `The input as REST spells it: ${[...known, 'any further keys'].join(', ')}.`;
    return {
      fields: [
        { key: 'input', name: 'input', shape: scalar('JSON'), nullable: false, optional, description },
      ],
      toInput: (args) => args.input ?? {},
    };
  }
  const fields = reader.fields(input, 'input', pascalCase(path)).filter(({ key }) => !hidden.includes(key));
  return { fields, toInput: (args) => renameFields(fields, args) };
}

function renameFields(fields: Field[], values: Values): Values {
  const input: Values = {};
  for (const { key, name, shape, nullable } of fields) {
    const value = values[name];
    // GraphQL lets a client send null for anything optional; zod tells null from absent.
    if (value === undefined || (value === null && !nullable)) continue;
    input[key] = renameWithin(shape, value);
  }
  return input;
}

function renameWithin(shape: Shape, value: unknown): unknown {
  if (value === null) return null;
  if (shape.kind === 'list') return (value as unknown[]).map((item) => renameWithin(shape.item.shape, item));
  return shape.kind === 'input' ? renameFields(shape.fields, value as Values) : value;
}

/** A path into a procedure's input, as GraphQL spells it. Inside JSON, the spelling stays. */
export function spell(fields: Field[], [key, ...rest]: string[]): string[] {
  if (key === undefined) return [];
  const field = fields.find((one) => one.key === key);
  return field ? [field.name, ...spellWithin(field.shape, rest)] : [key, ...rest];
}

function spellWithin(shape: Shape, path: string[]): string[] {
  if (shape.kind === 'list') return [...path.slice(0, 1), ...spellWithin(shape.item.shape, path.slice(1))];
  return shape.kind === 'input' ? spell(shape.fields, path) : path;
}
