import { type GraphQLResolveInfo, responsePathAsArray } from 'graphql';
import { badRequest } from '../../domain/errors.js';
import { batched, type Relation } from '../../platform/procedure/index.js';
import { argumentsOf, type Values } from './arguments.js';
import { type CallField, nullIfMissing } from './calls.js';
import { camelCase } from './names.js';
import type { ObjectShape, Shape, ShapeReader } from './shapes.js';

/** The cost limit cannot know how long such lists are, and they can lead in a circle. */
const MAX_MATCHED_ROWS = 25_000;
/** By the variables, which are one object for each run of an operation. */
const matchedRows = new WeakMap<object, number>();

/** Parents that ask the same at the same time share one call. */
const shared = batched(async (_, calls: readonly { key: string; run(): Promise<unknown> }[]) => {
  const started = new Map<string, Promise<unknown>>();
  return calls.map(({ key, run }): unknown => {
    if (!started.has(key)) started.set(key, run());
    return started.get(key);
  });
});

function parentKeysOf({ args = {}, match }: Relation): string[] {
  return [...Object.values(args), ...(match ? [match.parent] : [])];
}

function holdsIds(shape: Shape): boolean {
  return shape.kind === 'list' ? holdsIds(shape.item.shape) : shape.name === 'Int';
}

function fits({ fields }: ObjectShape, relation: Relation): boolean {
  return (
    parentKeysOf(relation).every((key) => fields.some((one) => one.key === key && holdsIds(one.shape))) &&
    !fields.some(({ name }) => name === camelCase(relation.field))
  );
}

function idsOf(values: Values, key: string): unknown[] | 'all' {
  return values[key] === null && key.endsWith('_ids') ? 'all' : [values[key] ?? []].flat();
}

function matching(rows: Values[], parent: Values, match: NonNullable<Relation['match']>): Values[] {
  const ids = idsOf(parent, match.parent);
  if (ids === 'all') return rows;
  const wanted = new Set(ids);
  return rows.filter((row) => {
    const held = idsOf(row, match.row);
    return held === 'all' || held.some((id) => wanted.has(id));
  });
}

function checkRoom({ variableValues }: GraphQLResolveInfo, added: number): void {
  const count = (matchedRows.get(variableValues) ?? 0) + added;
  matchedRows.set(variableValues, count);
  if (count > MAX_MATCHED_ROWS) {
    throw badRequest(`The query's relations are over the limit of ${MAX_MATCHED_ROWS} rows. Ask for fewer.`);
  }
}

function parentsOf(reader: ShapeReader, { procedure }: CallField, relation: Relation): string[] {
  const objects = reader.types.filter((type): type is ObjectShape => type.kind === 'object');
  const names = [
    relation.on ?? objects.filter((type) => fits(type, relation)).map(({ name }) => name),
  ].flat();
  for (const on of names) {
    const refusal = (reason: string): Error =>
      new Error(`The relation ${on}.${relation.field} of ${procedure.path} ${reason}.`);
    const parent = objects.find(({ name }) => name === on);
    if (procedure.type !== 'query') throw refusal('needs a query');
    if (!parent) throw refusal('is on a type that no procedure returns');
    if (relation.match && procedure.input?.shape.limit?.safeParse(undefined).data)
      throw refusal('would match only one page');
    const stray = Object.keys(relation.args ?? {}).find((key) => !procedure.input?.shape[key]);
    if (stray) throw refusal(`fills ${stray}, which is not an input`);
    const absent = parentKeysOf(relation).find((key) => !parent.fields.some((field) => field.key === key));
    if (absent) throw refusal(`reads ${absent}, which ${on} does not have`);
  }
  return names;
}

/** The fields that one relation makes. Each goes through the procedure, and so through the gate. */
export function relationFields(reader: ShapeReader, root: CallField, relation: Relation): CallField[] {
  const { procedure, result } = root;
  const { match, optional = [], when = {} } = relation;
  const parents = parentsOf(reader, root, relation);
  const links = Object.entries(relation.args ?? {});
  const hidden = Object.keys((match ? procedure.input?.shape : relation.args) ?? {});
  const { fields, toInput } = argumentsOf(reader, procedure, hidden);
  const slot = match?.one && result.shape.kind === 'list' ? result.shape.item : result;

  const call: CallField['call'] = async (parent, args, ctx, info) => {
    if (Object.entries(when).some(([key, value]) => parent[key] !== value)) return null;
    if (match?.one && parent[match.parent] === null) return null;
    const input = { ...(toInput(args) as Values) };
    for (const [inputKey, parentKey] of links) {
      input[inputKey] = parent[parentKey] ?? undefined;
      if (input[inputKey] === undefined && !optional.includes(inputKey)) return null;
    }
    const place = responsePathAsArray(info.path).filter((key) => typeof key === 'string');
    const related = { ...ctx, relation: place.join('.') };
    const run = (): Promise<unknown> => procedure.call(related, input).catch(nullIfMissing);
    // Each connection has a page of its own to fill.
    if (ctx.page) return run();
    const found = await shared(related, { key: `${procedure.path} ${place} ${JSON.stringify(input)}`, run });
    if (!match || !found) return found;
    if (match.one) return matching(found as Values[], parent, match)[0] ?? null;
    checkRoom(info, 0);
    const rows = matching(found as Values[], parent, match);
    checkRoom(info, rows.length);
    return rows;
  };

  return parents.map((on) => ({
    on,
    name: camelCase(relation.field),
    description: relation.summary ?? root.description,
    deprecated: procedure.meta.deprecated,
    procedure,
    args: fields,
    // Nullable, so that a relation that fails for one parent does not take the whole list with it.
    result: { ...slot, nullable: true },
    call,
  }));
}
