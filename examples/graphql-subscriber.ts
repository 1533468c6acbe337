// Prints three live signals from a GraphQL subscription.
import { type ResultOf, SignalsDocument } from '@voltrail/client';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

const { VOLTRAIL_URL = 'http://localhost:8080', VOLTRAIL_API_KEY } = process.env;

const client = createClient({
  url: `${VOLTRAIL_URL.replace(/^http/, 'ws')}/api/v1/graphql`,
  webSocketImpl: WebSocket,
  connectionParams: VOLTRAIL_API_KEY ? { authorization: `Bearer ${VOLTRAIL_API_KEY}` } : {},
});

let seen = 0;
for await (const { data, errors } of client.iterate<ResultOf<typeof SignalsDocument>>({
  query: SignalsDocument,
})) {
  if (!data) throw new Error(errors?.[0]?.message);
  console.log(`signal ${data.signals.field} = ${JSON.stringify(data.signals.value)}`);
  if (++seen === 3) break;
}
await client.dispose();
