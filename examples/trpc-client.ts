// Uses tRPC's own client, with nothing of the SDK but the router's type.
import {
  createTRPCClient,
  createWSClient,
  httpBatchLink,
  isTRPCClientError,
  splitLink,
  wsLink,
} from '@trpc/client';
import type { AppRouter } from '@voltrail/client';
import { WebSocket } from 'ws';

const { VOLTRAIL_URL = 'http://localhost:8080', VOLTRAIL_API_KEY } = process.env;
const url = `${VOLTRAIL_URL}/api/v1/trpc`;
const headers: Record<string, string> = VOLTRAIL_API_KEY
  ? { authorization: `Bearer ${VOLTRAIL_API_KEY}` }
  : {};

// Node has a WebSocket of its own only from version 22.
Object.assign(globalThis, { WebSocket });
const socket = createWSClient({ url: url.replace(/^http/, 'ws'), connectionParams: headers });
const trpc = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === 'subscription',
      true: wsLink({ client: socket }),
      false: httpBatchLink({ url, headers }),
    }),
  ],
});

const [vehicles, drives] = await Promise.all([
  trpc.vehicles.list.query(),
  trpc.drives.list.query({ limit: 3 }),
]);
console.log(`${vehicles.length} vehicles`);
for (const drive of drives) console.log(`drive ${drive.id}: ${drive.distance_m} m`);

const parked = vehicles.find(({ state }) => state !== 'driving');
try {
  if (parked) {
    const order = { vehicle_id: parked.id, command: 'flash_lights', wake: true } as const;
    console.log(`flash_lights: ${(await trpc.commands.send.mutate(order)).message}`);
  }
  await trpc.vehicles.get.query({ vehicle_id: 999_999 });
} catch (error) {
  if (!isTRPCClientError<AppRouter>(error)) throw error;
  console.log(`error ${error.data?.httpStatus} ${error.data?.code}`);
}

// The events are tracked: after a lost connection, tRPC goes on from the last id.
await new Promise<void>((resolve, reject) => {
  const subscription = trpc.changes.stream.subscribe(
    { types: ['vehicle'] },
    {
      onData({ id, data }) {
        if ('event' in data) return;
        console.log(`change to ${data.type} ${data.id} at ${id}`);
        subscription.unsubscribe();
        resolve();
      },
      onError: reject,
    },
  );
});
await socket.close();
