import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql';

function defineScalar(
  name: string,
  description: string,
  check: (value: unknown) => unknown,
): GraphQLScalarType {
  return new GraphQLScalarType({
    name,
    description,
    serialize: check,
    parseValue: check,
    // The round trip gives a literal's objects the prototype that they have on every other transport.
    parseLiteral: (node, variables) => check(structuredClone(valueFromASTUntyped(node, variables))),
  });
}

export const customScalars = {
  JSON: defineScalar('JSON', 'Any JSON value. Its keys are spelled as in REST.', (value) => value),
  // The procedure's schema checks the text, so that every transport accepts the same times.
  DateTime: defineScalar('DateTime', 'An RFC 3339 time, such as 2026-03-02T06:31:00Z.', (value) => {
    if (typeof value !== 'string') throw new GraphQLError('DateTime must be a string in RFC 3339 form.');
    return value;
  }),
  SafeInt: defineScalar('SafeInt', 'An integer of up to 53 bits, sent as a JSON number.', (value) => {
    if (!Number.isSafeInteger(value)) throw new GraphQLError('SafeInt must be an integer of up to 53 bits.');
    return value;
  }),
};
