import type { ProcedureInfo } from '../../platform/procedure/list.js';

/** `distance_m` gives `distanceM`, and `drives.get` gives `drivesGet`. Always a valid GraphQL name. */
export function camelCase(name: string): string {
  return name
    .replace(/[^A-Za-z0-9]+([A-Za-z0-9]?)/g, (_, first: string) => first.toUpperCase())
    .replace(/^(?=\d|$)/, '_');
}

export function pascalCase(name: string): string {
  return camelCase(`_${name}`);
}

export function fieldNameOf({ path, meta }: Pick<ProcedureInfo, 'path' | 'meta'>): string {
  return meta.graphql ?? camelCase(path.replace(/\.list$/, ''));
}

export function isEnumValueName(value: unknown): value is string {
  return typeof value === 'string' && /^(?!__|(?:true|false|null)$)[A-Za-z_]\w*$/.test(value);
}

export interface Nameable {
  kind: string;
  /** The name that the type asks for. */
  name: string;
  /** Whether that name comes from a schema's id, and so may not change. */
  declared: boolean;
}

const BUILT_IN = 'Query Mutation Subscription String Int Float Boolean ID JSON DateTime SafeInt'.split(' ');

/** Makes the names unique. A name derived from a path gives way: `VehicleState` becomes `VehicleStateEnum`. */
export function settleNames(types: Nameable[]): void {
  const taken = new Set(BUILT_IN);
  for (const { name } of types.filter((type) => type.declared)) {
    if (taken.has(name)) throw new Error(`Two different schemas claim the GraphQL type name ${name}.`);
    taken.add(name);
  }
  for (const type of types.filter(({ declared }) => !declared)) {
    const fallback = type.name + pascalCase(type.kind);
    for (let n = 1; taken.has(type.name); n++) type.name = n === 1 ? fallback : `${fallback}${n}`;
    taken.add(type.name);
  }
}
