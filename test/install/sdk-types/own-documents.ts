// Runs the documents that the test makes with graphql-codegen, in both of its forms.
import { createClient } from '@voltrail/client';
import { FirstCarsDocument as asTree } from './documentNode.js';
import { FirstCarsDocument as asText } from './string.js';

const client = createClient({ url: process.env.VOLTRAIL_URL ?? '' });

for (const { cars } of [
  await client.graphql(asTree, { count: 2 }),
  await client.graphql(asText, { count: 2 }),
]) {
  console.log(cars.map(({ vin }) => vin.length).join());
}

export const mistakes = async () => [
  // @ts-expect-error
  client.graphql(asTree),
  // @ts-expect-error
  client.graphql(asText, { count: '2' }),
  // @ts-expect-error
  (await client.graphql(asTree, { count: 2 })).cars[0].model,
  // @ts-expect-error
  (await client.graphql(asText, { count: 2 })).cars[0].model,
];
