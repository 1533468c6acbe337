import {
  buildSchema,
  type GraphQLSchema,
  type GraphQLType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isObjectType,
  isScalarType,
  Kind,
  type OperationDefinitionNode,
  parse,
  print,
  type SelectionSetNode,
  typeFromAST,
  validate,
} from 'graphql';
import { HEADER } from './sdk-types.js';

const SCALARS: Record<string, string> = {
  Boolean: 'boolean',
  Int: 'number',
  SafeInt: 'number',
  Float: 'number',
  ID: 'string',
  String: 'string',
  DateTime: 'string',
};

function printObject(members: string[]): string {
  return members.length > 0 ? `{ ${members.join('; ')} }` : 'Record<string, never>';
}

function printInput(name: string, type: GraphQLType): string {
  return `${name}${isNonNullType(type) ? '' : '?'}: ${printType(type)}`;
}

function printType(type: GraphQLType, selection?: SelectionSetNode): string {
  return printPresent(getNullableType(type), selection) + (isNonNullType(type) ? '' : ' | null');
}

function printPresent(type: GraphQLType, selection?: SelectionSetNode): string {
  if (isListType(type)) return `Array<${printType(type.ofType, selection)}>`;
  if (isScalarType(type)) return SCALARS[type.name] ?? 'unknown';
  if (isEnumType(type))
    return type
      .getValues()
      .map(({ name }) => `'${name}'`)
      .join(' | ');
  if (isInputObjectType(type)) {
    return printObject(Object.values(type.getFields()).map((field) => printInput(field.name, field.type)));
  }
  if (!isObjectType(type) || !selection) throw new Error(`${type}: unions and interfaces are not supported.`);
  const members = selection.selections.map((node) => {
    if (node.kind !== Kind.FIELD || node.directives?.length) {
      throw new Error(`${print(node)}: fragments and directives are not supported.`);
    }
    const field = type.getFields()[node.name.value];
    return `${(node.alias ?? node.name).value}: ${field ? printType(field.type, node.selectionSet) : 'string'}`;
  });
  return printObject(members);
}

function printOperation(schema: GraphQLSchema, node: OperationDefinitionNode): string {
  const root = schema.getRootType(node.operation);
  if (!root || !node.name) throw new Error(`This operation needs a name: ${print(node)}`);
  const variables = (node.variableDefinitions ?? []).map(({ variable, type }) =>
    printInput(variable.name.value, typeFromAST(schema, type) as GraphQLType),
  );
  const types = `${printPresent(root, node.selectionSet)}, ${printObject(variables)}`;
  return `export const ${node.name.value}Document: TypedDocument<${types}> =\n  ${JSON.stringify(print(node))};`;
}

/** Each operation as text that carries its result and variable types. Throws when one does not fit the schema. */
export function printDocuments(schemaText: string, operations: string): string {
  const schema = buildSchema(schemaText);
  const document = parse(operations);
  const errors = validate(schema, document);
  if (errors.length > 0) throw new Error(errors.join('\n\n'));
  const printed = document.definitions
    .filter((node) => node.kind === Kind.OPERATION_DEFINITION)
    .map((node) => printOperation(schema, node));
  return `${HEADER}import type { TypedDocument } from '../types.js';\n\n${printed.join('\n\n')}`;
}
