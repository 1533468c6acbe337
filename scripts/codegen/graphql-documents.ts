import { codegen } from '@graphql-codegen/core';
import * as typescriptOperations from '@graphql-codegen/typescript-operations';
import { buildSchema, Kind, parse, print, separateOperations, validate } from 'graphql';
import { HEADER } from './sdk-types.js';

const SUFFIXES = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };

/** The types of each operation and fragment, by graphql-codegen. Throws when one does not fit the schema. */
export async function printOperationTypes(schemaText: string, operations: string): Promise<string> {
  const document = parse(operations);
  const errors = validate(buildSchema(schemaText), document);
  if (errors.length > 0) throw new Error(errors.join('\n\n'));
  const types = await codegen({
    filename: 'operations.ts',
    schema: parse(schemaText),
    documents: [{ document }],
    config: { namingConvention: 'keep', scalars: { ID: 'string', SafeInt: 'number', DateTime: 'string' } },
    plugins: [{ operations: {} }],
    pluginMap: { operations: typescriptOperations },
  });
  return HEADER + types;
}

/**
 * Each operation with the fragments that it uses, as text that carries those types. graphql-codegen's own
 * `TypedDocumentString` is an object, which graphql-ws and other takers of a plain string refuse.
 */
export function printDocuments(operations: string): string {
  const document = parse(operations);
  const separate = separateOperations(document);
  const types: string[] = [];
  const documents: string[] = [];
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) types.push(`${node.name.value}Fragment`);
    if (node.kind !== Kind.OPERATION_DEFINITION) continue;
    const name = node.name?.value;
    const whole = name && separate[name];
    if (!whole) throw new Error(`This operation needs a name: ${print(node)}`);
    const result = name + SUFFIXES[node.operation];
    types.push(result, `${result}Variables`);
    documents.push(
      `export const ${name}Document: TypedDocument<${result}, ${result}Variables> =\n  ${JSON.stringify(print(whole))};`,
    );
  }
  const list = `{\n${types.map((type) => `  ${type},\n`).join('')}}`;
  return `${HEADER}import type { TypedDocument } from '../types.js';
import type ${list} from './operations.js';

export type ${list};

${documents.join('\n\n')}`;
}
