import { maxDepthRule } from '@escape.tech/graphql-armor-max-depth';
import {
  type ExecutionArgs,
  GraphQLError,
  getOperationAST,
  getVariableValues,
  Lexer,
  MaxIntrospectionDepthRule,
  Source,
  specifiedRules,
  TokenKind,
  type ValidationRule,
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
export const validationRules: ValidationRule[] = [
  ...specifiedRules.filter((rule) => rule !== MaxIntrospectionDepthRule),
  depthRule,
];
