import { type $ZodType, type $ZodTypes, safeParse } from 'zod/v4/core';

/** A path parameter or a query value. A repeated query key gives an array. */
export type UrlValue = string | string[];

const DECIMAL = /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/;
const BOOLEANS = new Map<UrlValue, boolean>([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

/** Reads URL text as the type that the schema expects. Text that does not fit is left for the schema to refuse. */
export function coerce(schema: $ZodType, value: UrlValue): unknown {
  const definition = (schema as $ZodTypes)._zod.def;
  switch (definition.type) {
    case 'optional':
    case 'nonoptional':
    case 'default':
    case 'prefault':
    case 'catch':
    case 'readonly':
      return coerce(definition.innerType, value);
    case 'nullable':
      return value === 'null' && !safeParse(definition.innerType, value).success
        ? null
        : coerce(definition.innerType, value);
    case 'pipe':
      return coerce(definition.in, value);
    case 'lazy':
      return coerce(definition.getter(), value);
    case 'number':
      return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value;
    case 'boolean':
      return BOOLEANS.get(value) ?? value;
    case 'literal':
    case 'enum':
      return [...(schema._zod.values ?? [])].find((known) => String(known) === value) ?? value;
    case 'array':
      return itemsOf(value).map((item) => coerce(definition.element, item));
    case 'union':
      return coerceToFirstFit(definition.options, value);
    default:
      return value;
  }
}

function itemsOf(value: UrlValue): string[] {
  if (Array.isArray(value)) return value;
  return value === '' ? [] : value.split(',');
}

function coerceToFirstFit(options: readonly $ZodType[], value: UrlValue): unknown {
  for (const option of options) {
    const candidate = coerce(option, value);
    if (safeParse(option, candidate).success) return candidate;
  }
  return value;
}
