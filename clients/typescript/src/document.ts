import type { GraphqlDocument } from './types.js';

/** The parts of GraphQL's syntax tree that an operation can hold. */
interface Node {
  kind?: string;
  operation?: string;
  name?: Node;
  alias?: Node;
  variable?: Node;
  type?: Node;
  typeCondition?: Node;
  defaultValue?: Node;
  selectionSet?: Node;
  value?: Node | string | boolean;
  variableDefinitions?: readonly Node[];
  directives?: readonly Node[];
  selections?: readonly Node[];
  arguments?: readonly Node[];
  fields?: readonly Node[];
  values?: readonly Node[];
}

const all = (nodes: readonly Node[] = []): string => nodes.map(print).join(' ');
const wrap = (before: string, text: string, after = ''): string => text && before + text + after;

function print(node: Node | string | boolean | undefined): string {
  if (typeof node !== 'object') return String(node ?? '');
  const name = print(node.name);
  const condition = wrap(' on ', print(node.typeCondition));
  const rest =
    wrap('(', all(node.arguments ?? node.variableDefinitions), ')') +
    wrap(' ', all(node.directives)) +
    wrap(' ', print(node.selectionSet));
  switch (node.kind) {
    case 'OperationDefinition':
      return `${node.operation} ${name}${rest}`;
    case 'FragmentDefinition':
      return `fragment ${name}${condition}${rest}`;
    case 'VariableDefinition':
      return `${print(node.variable)}: ${print(node.type)}${wrap(' = ', print(node.defaultValue))}${rest}`;
    case 'SelectionSet':
      return `{ ${all(node.selections)} }`;
    case 'Field':
      return `${wrap('', print(node.alias), ': ')}${name}${rest}`;
    case 'FragmentSpread':
    case 'InlineFragment':
      return `...${name}${condition}${rest}`;
    case 'Directive':
      return `@${name}${rest}`;
    case 'Argument':
    case 'ObjectField':
      return `${name}: ${print(node.value)}`;
    case 'Variable':
      return `$${name}`;
    case 'NamedType':
      return name;
    case 'ListType':
      return `[${print(node.type)}]`;
    case 'NonNullType':
      return `${print(node.type)}!`;
    case 'ListValue':
      return `[${all(node.values)}]`;
    case 'ObjectValue':
      return `{${all(node.fields)}}`;
    case 'StringValue':
      return JSON.stringify(node.value);
    case 'NullValue':
      return 'null';
    case 'Name':
    case 'IntValue':
    case 'FloatValue':
    case 'BooleanValue':
    case 'EnumValue':
      return print(node.value);
    default:
      throw new TypeError(`A GraphQL operation cannot hold a ${node.kind}.`);
  }
}

/** Prints a syntax tree itself, so that the SDK needs no `graphql` package. */
export function textOf(document: GraphqlDocument<unknown, never>): string {
  if (typeof document === 'string' || !('definitions' in document)) return String(document);
  // A tree that is put together from others may hold a fragment twice.
  return [...new Set(document.definitions.map(print))].join('\n');
}
