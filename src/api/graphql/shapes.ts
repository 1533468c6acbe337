import { type core, globalRegistry, type ZodNumber, type ZodString, type ZodType } from 'zod';
import { type View, views } from '../../platform/procedure/index.js';
import { camelCase, isEnumValueName, type Nameable, pascalCase } from './names.js';
import { type Direction, type Schema, type Unwrapped, unwrap } from './unwrap.js';

export type ScalarName = 'String' | 'Boolean' | 'Int' | 'Float' | 'SafeInt' | 'DateTime' | 'JSON';

interface Named extends Nameable {
  description: string | undefined;
}

interface EnumShape extends Named {
  kind: 'enum';
  values: string[];
}

export interface ObjectShape extends Named {
  kind: 'object' | 'input';
  fields: Field[];
}

interface UnionShape extends Named {
  kind: 'union';
  discriminator: string;
  /** By the discriminator's value. */
  members: Map<unknown, ObjectShape>;
}

export type NamedShape = EnumShape | ObjectShape | UnionShape;

/** A zod schema as GraphQL sees it. */
export type Shape = NamedShape | { kind: 'scalar'; name: ScalarName } | { kind: 'list'; item: Slot };

/** A place that holds a value: a field, an argument, a list's item or a result. */
export interface Slot extends Pick<Unwrapped, 'nullable' | 'optional' | 'description' | 'defaultValue'> {
  shape: Shape;
}

export interface Field extends Slot {
  /** As the procedure spells it. */
  key: string;
  /** As GraphQL spells it. */
  name: string;
  deprecated?: string;
  /** For a value that is not simply the row's `key`. */
  read?(row: Record<string, unknown>): unknown;
  /** Reading it takes a statement. */
  costly?: true;
}

export const scalar = (name: ScalarName): Shape => ({ kind: 'scalar', name });

/** Whether the object admits keys that it does not declare. */
export function isLoose({ _zod: { def } }: core.$ZodObject): boolean {
  return def.catchall !== undefined && def.catchall._zod.def.type !== 'never';
}

/** Reads zod schemas into shapes, making one named type for each schema however often it is used. */
export class ShapeReader {
  readonly types: NamedShape[] = [];
  private readonly viewSchemas = new Map<View, ZodType>();
  private readonly known = { input: new Map<Schema, NamedShape>(), output: new Map<Schema, NamedShape>() };

  /** `path` names the type when its schema has no id. */
  slot(schema: Schema, direction: Direction, path: string): Slot {
    const found = unwrap(schema, direction);
    const { optional, description, defaultValue } = found;
    const nullable = found.nullable || admitsNull(found.schema, direction);
    return { shape: this.shape(found, direction, path), nullable, optional, description, defaultValue };
  }

  fields(object: core.$ZodObject, direction: Direction, path: string): Field[] {
    return Object.entries(object._zod.def.shape).flatMap(([key, schema]): Field[] => {
      const field = { ...this.slot(schema, direction, path + pascalCase(key)), key, name: camelCase(key) };
      const view = direction === 'output' && views.get(schema);
      if (!view) return [field];
      const typed = this.viewField(view, key, path);
      return [
        view.complete ? { ...field, deprecated: `Use \`${typed.name}\`, which is typed.` } : field,
        typed,
      ];
    });
  }

  private viewField(view: View, key: string, path: string): Field {
    const { field, description, read = (value) => value } = view;
    const schema = this.viewSchemas.get(view) ?? view.schema();
    this.viewSchemas.set(view, schema);
    return {
      ...this.slot(schema, 'output', path + pascalCase(field)),
      key: field,
      name: camelCase(field),
      description,
      nullable: true,
      read: (row) => schema.safeParse(read(row[key], row)).data ?? null,
    };
  }

  private shape(found: Unwrapped, direction: Direction, fallbackName: string): Shape {
    const { schema, id } = found;
    const { def } = schema._zod;
    // An enum serves both directions.
    const known = this.known[def.type === 'enum' ? 'output' : direction];
    const seen = known.get(schema);
    if (seen) return seen;

    const name = id ? pascalCase(id) : fallbackName;
    // A type without an id has one use, whose description is its own.
    const description = globalRegistry.get(schema)?.description ?? (id ? undefined : found.description);
    const named = { name, declared: Boolean(id), description };
    const add = <Type extends NamedShape>(type: Type): Type => {
      known.set(schema, type);
      this.types.push(type);
      return type;
    };

    if (def.type === 'array') return { kind: 'list', item: this.slot(def.element, direction, fallbackName) };
    if (def.type === 'enum') {
      const values = [...(schema._zod.values ?? [])];
      if (values.length > 0 && values.every(isEnumValueName)) return add({ ...named, kind: 'enum', values });
    }
    if (isPlainObject(schema)) {
      const type = add<ObjectShape>(
        direction === 'input'
          ? { ...named, kind: 'input', name: name.replace(/(Input)?$/, 'Input'), fields: [] }
          : { ...named, kind: 'object', fields: [] },
      );
      // Read after it is known, so that a schema can contain itself.
      type.fields = this.fields(schema, direction, name);
      return type;
    }
    if (direction === 'output' && isUnionOfObjects(schema)) {
      const { discriminator, options } = schema._zod.def;
      const type = add<UnionShape>({ ...named, kind: 'union', discriminator, members: new Map() });
      for (const option of options) {
        const tags = [...(option._zod.propValues?.[discriminator] ?? [])];
        const { shape } = this.slot(option, direction, name + pascalCase(String(tags[0])));
        for (const tag of tags) type.members.set(tag, shape as ObjectShape);
      }
      return type;
    }
    return scalar(scalarOf(found));
  }
}

function isPlainObject(schema: Schema): schema is core.$ZodObject {
  if (schema._zod.def.type !== 'object') return false;
  const object = schema as core.$ZodObject;
  return !isLoose(object) && Object.keys(object._zod.def.shape).length > 0;
}

function isUnionOfObjects(schema: Schema): schema is core.$ZodDiscriminatedUnion {
  const { def } = (schema as core.$ZodDiscriminatedUnion)._zod;
  return 'discriminator' in def && def.options.every((each) => isPlainObject(unwrap(each, 'output').schema));
}

const OPEN_TYPES = new Set(['unknown', 'any', 'null', 'undefined', 'void', 'custom', 'transform']);

function admitsNull(schema: core.$ZodTypes, direction: Direction): boolean {
  const { def, values } = schema._zod;
  if (def.type !== 'union') return OPEN_TYPES.has(def.type) || Boolean(values?.has(null));
  return def.options
    .map((option) => unwrap(option, direction))
    .some((option) => option.nullable || admitsNull(option.schema, direction));
}

const fitsInt = (value: unknown): boolean => typeof value === 'number' && (value | 0) === value;

function scalarOf({ schema, format }: Unwrapped): ScalarName {
  switch (schema._zod.def.type) {
    case 'string':
      return format === 'date-time' || (schema as ZodString).format === 'datetime' ? 'DateTime' : 'String';
    case 'template_literal':
      return 'String';
    case 'boolean':
      return 'Boolean';
    case 'number': {
      const { format: kind, minValue, maxValue } = schema as ZodNumber;
      if (!kind?.includes('int')) return 'Float';
      return fitsInt(minValue) && fitsInt(maxValue) ? 'Int' : 'SafeInt';
    }
    case 'enum':
    case 'literal':
      return scalarOfValues([...(schema._zod.values ?? [])].filter((value) => value !== null));
    default:
      return 'JSON';
  }
}

function scalarOfValues(values: unknown[]): ScalarName {
  if (values.every((value) => typeof value === 'string')) return 'String';
  if (values.every((value) => typeof value === 'boolean')) return 'Boolean';
  return values.every(fitsInt) ? 'Int' : 'JSON';
}
