import { parse, print } from 'graphql';
import { expect, test } from 'vitest';
import { textOf } from '../../clients/typescript/src/document.js';
import { printDocuments, printOperationTypes } from '../../scripts/codegen/graphql-documents.js';

test.each([
  '{ a }',
  'query ($a: [Int!]! = [1, 2] @x, $b: In = {c: null, d: [], e: {}}) @y { f: g(h: $a, i: -1.5e3, j: ON) { k } }',
  'mutation M { a(b: "Zoë \\"\\n\\\\", c: false, d: "", e: 0) @skip(if: true) }',
  'subscription S { ...F @include(if: $a) ... on T @x { b } ... { c } } fragment F on T @y { d }',
])('a syntax tree is sent as the same operation: %s', (source) => {
  expect(print(parse(textOf(parse(source, { noLocation: true }))))).toBe(print(parse(source)));
});

test('a fragment that a tree holds twice is sent once', () => {
  const text = textOf(parse('{ ...F } fragment F on T { a } fragment F on T { a }'));
  expect(parse(text).definitions).toHaveLength(2);
});

test('a generated document carries the fragments that it uses, and no others', () => {
  const printed = printDocuments(
    'query A { ...F } query B { b } fragment F on Q { ...G } fragment G on Q { a }',
  );
  expect(printed.match(/fragment \w/g)).toEqual(['fragment F', 'fragment G']);
});

test('an operation that does not fit the schema stops the generator', async () => {
  await expect(printOperationTypes('type Query { a: Int }', 'query A { b }')).rejects.toThrow(/"b"/);
});
