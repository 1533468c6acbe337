import { maxDepthRule } from '@escape.tech/graphql-armor-max-depth';
import {
  GraphQLError,
  Lexer,
  MaxIntrospectionDepthRule,
  Source,
  specifiedRules,
  TokenKind,
  type ValidationRule,
} from 'graphql';

export const MAX_BYTES = 1024 * 1024;
export const TOO_LARGE = 'The request is over the limit of 1 MB.';
const MAX_NESTING = 32;
const MAX_DEPTH = 10;
const MAX_TOKENS = 2000;

const OPENING = new Set([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const CLOSING = new Set([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

/** Runs before the parser, which recurses, and before validation, which is quadratic in repeated fields. */
export function checkDocumentSize(query: string): void {
  const lexer = new Lexer(new Source(query));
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

export function checkVariables(value: unknown, level = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (level > MAX_NESTING) {
    throw new GraphQLError(`The variables are over the nesting limit of ${MAX_NESTING} levels.`);
  }
  for (const child of Object.values(value)) checkVariables(child, level + 1);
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
