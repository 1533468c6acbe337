import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { type CallField, rootField, variantField, withLookup } from './calls.js';
import { connectionField } from './connections.js';
import { settleNames } from './names.js';
import { relationFields } from './relations.js';
import { type NamedShape, ShapeReader } from './shapes.js';

interface Graph {
  types: NamedShape[];
  calls: CallField[];
}

/** The types and fields that the procedures make. Throws when they do not fit together. */
export function graphOf(procedures: ProcedureInfo[]): Graph {
  const reader = new ShapeReader();
  // Sorted, so that a type's derived name does not depend on the order of the routers.
  const roots = procedures
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map((each) => rootField(reader, each));
  const variants = roots.flatMap((root) =>
    (root.procedure.meta.variants?.() ?? []).map((variant) => variantField(reader, root, variant)),
  );
  settleNames(reader.types);
  const relations = roots.flatMap((root) =>
    (root.procedure.meta.relations ?? []).flatMap((relation) => relationFields(reader, root, relation)),
  );
  const calls = [...roots.flatMap(withLookup), ...variants, ...relations];
  const connections = calls.flatMap((call) => connectionField(reader.types, call));
  const graph = { types: reader.types, calls: [...calls, ...connections] };
  checkFieldNames(graph);
  return graph;
}

function checkFieldNames({ types, calls }: Graph): void {
  const owners = new Map<string, string>();
  const claim = (coordinate: string, owner: string): void => {
    const other = owners.get(coordinate);
    if (other) throw new Error(`${other} and ${owner} both claim ${coordinate} in GraphQL.`);
    owners.set(coordinate, owner);
  };
  for (const type of types) {
    if ('fields' in type) for (const { name, key } of type.fields) claim(`${type.name}.${name}`, key);
  }
  for (const { on, name, procedure, args } of calls) {
    claim(`${on}.${name}`, procedure.path);
    for (const arg of args) claim(`${on}.${name}(${arg.name}:)`, arg.key);
  }
}
