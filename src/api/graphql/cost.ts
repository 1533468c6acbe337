import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  GraphQLError,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  getNullableType,
  isListType,
  Kind,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionNode,
  type SelectionSetNode,
  TypeMetaFieldDef,
  TypeNameMetaFieldDef,
} from 'graphql';

const MAX_COST = 250_000;
/** A value in the reply costs 1. */
const CALL_COST = 25;
/** Introspection's list of every type is far longer than the assumed length. */
const TYPE_LIST_COST = 20_000;
const ASSUMED_LENGTH = 10;
/** The arguments by which a caller chooses the length of a list. */
const LENGTH_ARGUMENTS = ['first', 'limit', 'points'];

const META_FIELDS = [SchemaMetaFieldDef, TypeMetaFieldDef, TypeNameMetaFieldDef];

/** Refuses a validated operation whose reply could be too much work. Linear in the size of the document. */
export function checkCost(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
): void {
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node);
  }
  const fragmentCosts = new Map<string, number>();

  /** `limit` is that of an enclosing call whose list has yet to come, as in `{ total, drives: [...] }`. */
  function costOfSet(set: SelectionSetNode, parent: GraphQLNamedType, limit: number | undefined): number {
    return set.selections.reduce((sum, node) => sum + costOf(node, parent, limit), 0);
  }

  function costOf(node: SelectionNode, parent: GraphQLNamedType, limit: number | undefined): number {
    if (node.kind === Kind.FIELD) return costOfField(node, parent, limit);
    if (node.kind === Kind.INLINE_FRAGMENT) {
      const type = node.typeCondition && schema.getType(node.typeCondition.name.value);
      return costOfSet(node.selectionSet, type ?? parent, limit);
    }
    const key = `${node.name.value} ${limit}`;
    let cost = fragmentCosts.get(key);
    if (cost === undefined) {
      const { typeCondition, selectionSet } = fragments.get(node.name.value) as FragmentDefinitionNode;
      cost = costOfSet(selectionSet, schema.getType(typeCondition.name.value) ?? parent, limit);
      fragmentCosts.set(key, cost);
    }
    return cost;
  }

  function costOfField(node: FieldNode, parent: GraphQLNamedType, outerLimit: number | undefined): number {
    const field = definitionOf(node.name.value, parent);
    const calls = field.extensions.procedure !== undefined;
    const limit = calls ? limitOf(field, getArgumentValues(field, node, variables)) : outerLimit;
    const length = lengthOf(field.type, limit);
    const own =
      calls || field.extensions.costly
        ? CALL_COST
        : parent.name === '__Schema' && field.name === 'types'
          ? TYPE_LIST_COST
          : 1;
    if (!node.selectionSet) return own + (length ?? (calls ? limit : 0) ?? 0);
    const item = costOfSet(node.selectionSet, getNamedType(field.type), length ? undefined : limit);
    return own + (length ?? 1) * item;
  }

  const root = schema.getRootType(operation.operation);
  if (!root) throw new GraphQLError(`This API has no ${operation.operation}s.`);
  const cost = costOfSet(operation.selectionSet, root, undefined);
  if (cost > MAX_COST) {
    throw new GraphQLError(
      `The query's cost of ${cost} is over the cost limit of ${MAX_COST}. Lower a limit or ask for fewer fields.`,
    );
  }
}

function definitionOf(name: string, parent: GraphQLNamedType): GraphQLField<unknown, unknown> {
  const field =
    META_FIELDS.find((meta) => meta.name === name) ?? (parent as GraphQLObjectType).getFields()[name];
  return field as GraphQLField<unknown, unknown>;
}

function limitOf(field: GraphQLField<unknown, unknown>, values: Record<string, unknown>): number | undefined {
  const limits = field.args
    .filter(({ name }) => LENGTH_ARGUMENTS.includes(name))
    // An explicit null gets the default too.
    .map(({ name, defaultValue }) => Number(values[name] ?? defaultValue))
    .filter((value) => value > 0);
  return limits.length > 0 ? Math.max(...limits) : undefined;
}

/** How many items a list may hold, or undefined for any other type. */
function lengthOf(type: GraphQLOutputType, limit: number | undefined): number | undefined {
  const list = getNullableType(type);
  return isListType(list) ? (limit ?? ASSUMED_LENGTH) * (lengthOf(list.ofType, undefined) ?? 1) : undefined;
}
