import { isDeepStrictEqual } from 'node:util';
import { type core, globalRegistry } from 'zod';

export type Schema = core.$ZodType;
export type Direction = 'input' | 'output';

/** A schema without its wrappers, and what the wrappers said about it. */
export interface Unwrapped {
  /** The same object for every described, refined or wrapped use of one named schema. */
  schema: core.$ZodTypes;
  id?: string;
  description?: string;
  format?: unknown;
  nullable: boolean;
  optional: boolean;
  /** Only a constant that is also valid as input. Any other default is left to zod. */
  defaultValue?: unknown;
}

export function unwrap(outer: Schema, direction: Direction): Unwrapped {
  const found: Unwrapped = { schema: outer as core.$ZodTypes, nullable: false, optional: false };
  for (let layer: Schema | undefined = outer; layer; layer = peel(found, direction)) {
    const meta = globalRegistry.get(layer);
    const named = namedAncestor(layer);
    found.description ??= meta?.description;
    found.format ??= meta?.format;
    found.id ??= named && globalRegistry.get(named)?.id;
    // A scalar keeps its own checks, since they decide between Int and SafeInt.
    found.schema = (named && layer._zod.def.type !== 'number' ? named : layer) as core.$ZodTypes;
  }
  return found;
}

/** `describe` and `refine` make a copy that has lost the id but knows its parent. */
function namedAncestor(schema: Schema | undefined): Schema | undefined {
  return !schema || globalRegistry.get(schema)?.id ? schema : namedAncestor(schema._zod.parent);
}

/** Notes what a wrapper means and gives the schema inside it, or undefined when it is no wrapper. */
function peel(found: Unwrapped, direction: Direction): Schema | undefined {
  const { def } = found.schema._zod;
  switch (def.type) {
    case 'nullable':
      found.nullable = true;
      return def.innerType;
    case 'optional':
      found.optional = true;
      return def.innerType;
    case 'default':
    case 'prefault': {
      if (direction === 'output') return def.innerType;
      found.optional = true;
      // Each read runs the default's function, if it is one.
      const [first, second] = [def.defaultValue, def.defaultValue];
      if (isDeepStrictEqual(first, second)) found.defaultValue ??= first;
      return def.innerType;
    }
    case 'nonoptional':
    case 'readonly':
    case 'catch':
      return def.innerType;
    case 'lazy':
      return (found.schema as core.$ZodLazy)._zod.innerType;
    case 'pipe':
      found.defaultValue = undefined;
      return direction === 'input' && def.in._zod.def.type !== 'transform' ? def.in : def.out;
    default:
      return undefined;
  }
}
