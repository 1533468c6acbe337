import { z } from 'zod';
import type { ProcedureInfo } from '../../../src/platform/procedure/list.js';
import { INPUT_OVERRIDES } from './exceptions.js';

export type Input = Record<string, unknown>;
type Schema = z.core.JSONSchema.JSONSchema;

const FORMATS: Record<string, string> = {
  'date-time': '2026-03-02T06:31:00Z',
  date: '2026-03-02',
  time: '06:31:00',
  email: 'someone@example.invalid',
  uri: 'https://example.invalid/',
  uuid: '00000000-0000-4000-8000-000000000000',
};
const TEXTS = ['sample', '5YJ3E1EA7KF999999', '123456', '1234', '06:30', '2026-03', '2026-03-02', 'UTC'];

function jsonSchemaOf({ input }: ProcedureInfo): Schema {
  return z.toJSONSchema(input ?? z.object({}), { io: 'input', unrepresentable: 'any' });
}

function resolve(schema: unknown, root: Schema): Schema {
  const found = (typeof schema === 'object' && schema ? schema : {}) as Schema;
  if (!found.$ref) return found;
  return resolve(found.$ref === '#' ? root : root.$defs?.[found.$ref.replace('#/$defs/', '')], root);
}

function sampleText({ format = '', pattern = '', minLength = 0, maxLength }: Schema): string {
  const texts = TEXTS.map((text) => text.padEnd(minLength, 'x').slice(0, maxLength));
  return FORMATS[format] ?? texts.find((text) => new RegExp(pattern).test(text)) ?? 'sample';
}

/** The smallest value that the schema admits. */
function sample(given: unknown, root: Schema): unknown {
  const schema = resolve(given, root);
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (schema.const !== undefined) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (choices) return sample(choices[0], root);
  switch ([schema.type].flat()[0]) {
    case 'string':
      return sampleText(schema);
    case 'integer':
    case 'number': {
      const least = Math.max(1, schema.minimum ?? 1, Number(schema.exclusiveMinimum ?? 0) + 1);
      return Math.min(least, schema.maximum ?? least);
    }
    case 'boolean':
      return false;
    case 'array':
      return (schema.prefixItems ?? Array(schema.minItems ?? 0).fill(schema.items)).map((item) =>
        sample(item, root),
      );
    default:
      return Object.fromEntries(
        (schema.required ?? []).map((key) => [key, sample(schema.properties?.[key], root)]),
      );
  }
}

/** The names of all input fields, with dots for nested ones. */
export function fieldPaths(procedure: ProcedureInfo): string[] {
  const root = jsonSchemaOf(procedure);
  const walk = (given: unknown, prefix: string, parents: Schema[]): string[] => {
    const schema = resolve(given, root);
    if (parents.includes(schema)) return [];
    const seen = [...parents, schema];
    const inner = [schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat().filter(Boolean);
    return [
      ...inner.flatMap((each) => walk(each, prefix, seen)),
      ...Object.entries(schema.properties ?? {}).flatMap(([key, each]) => [
        prefix + key,
        ...walk(each, `${prefix}${key}.`, seen),
      ]),
    ];
  };
  return [...new Set(walk(root, '', []))];
}

function isRequired({ meta }: ProcedureInfo, input: Input, param: string): boolean {
  return param in input || meta.route.includes(`{${param}}`);
}

/** The required fields, with `ids` in the fields that they name. Of the optional ids, only `also` is set. */
export function inputFor(procedure: ProcedureInfo, ids: Record<string, number>, also?: string): Input {
  const root = jsonSchemaOf(procedure);
  const input = { ...(sample(root, root) as Input), ...INPUT_OVERRIDES[procedure.path] };
  for (const [param, id] of Object.entries(ids)) {
    if (param !== also && !isRequired(procedure, input, param)) continue;
    input[param] = procedure.input?.shape[param]?.safeParse([id]).success ? [id] : id;
  }
  return input;
}
