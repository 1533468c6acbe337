import { type ZodObject, z } from 'zod';
import { COMMANDS } from '../../../tesla/commands/index.js';

export interface InputSchema {
  type: 'object';
  properties: Record<string, object>;
  required?: string[];
  [keyword: string]: unknown;
}

const INT32_MAX = 2 ** 31 - 1;

/** Leaves out what costs tokens and tells a model nothing. The real schema still checks every call. */
function compact(node: z.core.JSONSchema.BaseSchema): void {
  if (node.format) delete node.pattern;
  if ((node.maximum ?? 0) >= INT32_MAX) delete node.maximum;
  if ((node.minimum ?? 0) <= -INT32_MAX) delete node.minimum;
  delete node.minLength;
  delete node.maxLength;
  delete node.propertyNames;
  delete node.id;
}

export function inputSchemaOf(input: ZodObject | undefined): InputSchema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input ?? z.object({}), {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => compact(jsonSchema),
  });
  return { ...schema, type: 'object', properties: (schema.properties ?? {}) as Record<string, object> };
}

/** Every command with the names of its parameters, at a fraction of the size of their schemas. */
export function commandSignatures(): string {
  const signatures = Object.entries(COMMANDS).map(([name, { params }]) => {
    const { properties = {}, required = [] } = z.toJSONSchema(params, { io: 'input' });
    const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    return names.length > 0 ? `${name}(${names})` : name;
  });
  return `The commands, with their params: ${signatures.join(' ')}`;
}
