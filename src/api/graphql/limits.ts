import { maxDepthRule } from '@escape.tech/graphql-armor-max-depth';
import {
  type DocumentNode,
  type ExecutionArgs,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  getVariableValues,
  Kind,
  Lexer,
  MaxIntrospectionDepthRule,
  Source,
  specifiedRules,
  TokenKind,
  validate,
  visit,
} from 'graphql';
import { checkCost } from './cost.js';

export const MAX_BYTES = 1024 * 1024;
export const TOO_LARGE = 'The request is over the limit of 1 MB.';
export const NO_OPERATION = 'Give an operationName that names one operation of the query.';
const MAX_NESTING = 32;
const MAX_DEPTH = 10;
const MAX_TOKENS = 2000;
export const ERRORS_SHOWN = 20;

const OPENING = new Set([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const CLOSING = new Set([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

/** Runs before the parser, which recurses, and before validation, which is quadratic in repeated fields. */
export function checkDocumentSize(query: string | Source): void {
  const lexer = new Lexer(typeof query === 'string' ? new Source(query) : query);
  let nesting = 0;
  for (let tokens = 1; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    if (OPENING.has(lexer.token.kind)) nesting++;
    if (CLOSING.has(lexer.token.kind)) nesting--;
    if (nesting > MAX_NESTING) {
      throw new GraphQLError(
        `The query is over the nesting limit of ${MAX_NESTING} levels. The depth limit for fields is ${MAX_DEPTH}.`,
      );
    }
    if (tokens > MAX_TOKENS) throw new GraphQLError(`The query is over the limit of ${MAX_TOKENS} tokens.`);
  }
}

function checkVariables(value: unknown, level = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (level > MAX_NESTING) {
    throw new GraphQLError(`The variables are over the nesting limit of ${MAX_NESTING} levels.`);
  }
  for (const child of Object.values(value)) checkVariables(child, level + 1);
}

/** The checks of a valid document that need the request's variables. */
export function checkOperation({ schema, document, operationName, variableValues }: ExecutionArgs): void {
  checkVariables(variableValues);
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new GraphQLError(NO_OPERATION);
  const values = getVariableValues(schema, operation.variableDefinitions ?? [], variableValues ?? {}, {
    maxErrors: ERRORS_SHOWN,
  });
  if (values.errors) throw new AggregateError(values.errors);
  checkCost(schema, document, operation, values.coerced);
}

const depthRule = maxDepthRule({
  n: MAX_DEPTH,
  flattenFragments: true,
  propagateOnRejection: false,
  onReject: [
    (context) => context?.reportError(new GraphQLError(`The query is over the depth limit of ${MAX_DEPTH}.`)),
  ],
});

/** The cost cap bounds introspection in place of graphql's own rule, which walks a fragment anew at each use. */
const RULES = specifiedRules.filter((rule) => rule !== MaxIntrospectionDepthRule);
const CONNECTION_PARTS = new Set(['edges', 'node', 'nodes', 'pageInfo']);

/** So that a connection is as deep as the plain list beside it. */
function withoutConnectionParts(document: DocumentNode): DocumentNode {
  return visit(document, {
    Field: {
      leave: ({ name, selectionSet }) =>
        selectionSet && CONNECTION_PARTS.has(name.value)
          ? { kind: Kind.INLINE_FRAGMENT, selectionSet }
          : undefined,
    },
  });
}

export function validateDocument(schema: GraphQLSchema, document: DocumentNode): GraphQLError[] {
  return [
    ...validate(schema, document, RULES, { maxErrors: ERRORS_SHOWN }),
    ...validate(schema, withoutConnectionParts(document), [depthRule], { maxErrors: ERRORS_SHOWN }),
  ];
}
