import { type $ZodType, type $ZodTypes, registry, safeParse } from 'zod/v4/core';

/** A part of a request that the procedure does not read. */
export interface Stray {
  path: string[];
  value: unknown;
  /** The fields that are read in its place. */
  known: string[];
}

type Fields = Record<string, unknown>;
type SchemaOf = (siblings: Fields, value: Fields) => $ZodType | undefined;

const secondSteps = registry<{ schemaOf: unknown }>();

/**
 * For a loose schema whose value is checked later, by a schema that may depend on the fields beside it.
 * Strays are then found by that one.
 */
export function checkedAs<Schema extends $ZodType>(schema: Schema, schemaOf: SchemaOf): Schema {
  secondSteps.add(schema, { schemaOf });
  return schema;
}

/** The fields of a value, at any depth, that its schema does not name. */
export function findStrays(schema: $ZodType, input: unknown): Stray[] {
  const strays: Stray[] = [];

  function visit(declared: $ZodType | undefined, value: unknown, path: string[], siblings: Fields): void {
    if (!declared || typeof value !== 'object' || value === null) return;
    const fields = value as Fields;
    const schemaOf = secondSteps.get(declared)?.schemaOf as SchemaOf | undefined;
    const { def } = ((schemaOf?.(siblings, fields) ?? declared) as $ZodTypes)._zod;
    const into = (child: $ZodType | undefined, key: string): void => {
      if (typeof fields[key] === 'object') visit(child, fields[key], [...path, key], fields);
    };
    if (def.type === 'object' && !Array.isArray(value)) {
      const rest = def.catchall?._zod.def.type === 'never' ? undefined : def.catchall;
      let known: string[] | undefined;
      for (const key of Object.keys(fields)) {
        const child = Object.hasOwn(def.shape, key) ? def.shape[key] : rest;
        if (child) into(child, key);
        else if (fields[key] !== undefined) {
          known ??= Object.keys(def.shape);
          strays.push({ path: [...path, key], value: fields[key], known });
        }
      }
    } else if (def.type === 'array' || def.type === 'record') {
      const member = def.type === 'array' ? def.element : def.valueType;
      if (member._zod.def.type !== 'unknown') for (const key of Object.keys(fields)) into(member, key);
    } else if (def.type === 'tuple' && Array.isArray(value)) {
      for (const index of value.keys()) into(def.items[index] ?? def.rest ?? undefined, String(index));
    } else visit(readerOf(def, fields), value, path, siblings);
  }

  visit(schema, input, [], {});
  return strays;
}

/** The schema to which a wrapper or a union hands the value. */
function readerOf(def: $ZodTypes['_zod']['def'], value: Fields): $ZodType | undefined {
  if ('innerType' in def) return def.innerType;
  if (def.type === 'lazy') return def.getter();
  if (def.type === 'pipe') return def.in._zod.def.type === 'transform' ? def.out : def.in;
  if (def.type !== 'union') return undefined;
  if (!('discriminator' in def)) return def.options.find((option) => safeParse(option, value).success);
  const tag = def.discriminator as string;
  return def.options.find((option) => option._zod.propValues?.[tag]?.has(value[tag] as string));
}
