// Compiled against the packed SDK and tRPC, and never run.
import { useMutation, useQuery } from '@tanstack/react-query';
import { createTRPCClient, type TRPCClientError } from '@trpc/client';
import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import { createTRPCContext, useSubscription } from '@trpc/tanstack-react-query';
import type { AppRouter, TrackedAppRouter } from '@voltrail/client';
import { typeOf } from './same.js';

const trpc = createTRPCClient<AppRouter>({ links: [] });

typeOf((await trpc.vehicles.list.query())[0].vin).is<string>(true);
typeOf((await trpc.drives.get.query({ drive_id: 1 })).distance_m).is<number | null>(true);
typeOf((await trpc.commands.send.mutate({ vehicle_id: 1, command: 'lock' })).message).is<string>(true);
// @ts-expect-error
trpc.drives.get.query();
// @ts-expect-error
trpc.drives.list.query({ limit: 'all' });
// @ts-expect-error
trpc.drives.list.mutate({});
// @ts-expect-error
trpc.drives.fly;

trpc.events.signals.subscribe(undefined, { onData: (event) => typeOf(event.field).is<string>(true) });
// @ts-expect-error With `after`, the events have another form.
trpc.events.signals.subscribe({ after: 'now' }, {});
trpc.changes.stream.subscribe(
  { lastEventId: 'cursor' },
  {
    onData({ id, data }) {
      typeOf(id).is<string>(true);
      if ('event' in data) typeOf(data.event).is<'position'>(true);
      else if (data.type === 'drive') typeOf(data.record?.distance_m).is<number | null | undefined>(true);
    },
  },
);

const tracked = createTRPCClient<TrackedAppRouter>({ links: [] });
tracked.events.stream.subscribe(
  { after: 'now' },
  { onData: ({ data }) => data.event === 'signal' && typeOf(data.field).is<string>(true) },
);
// @ts-expect-error
tracked.events.stream.subscribe({}, {});

declare const error: TRPCClientError<AppRouter>;
typeOf(error.data?.retry_after_s).is<number | undefined>(true);
typeOf(error.data?.details?.fields?.[0].field).is<string | undefined>(true);
export const expired = error.data?.code === 'CURSOR_EXPIRED';

declare const input: inferRouterInputs<AppRouter>['drives']['get'];
declare const output: inferRouterOutputs<AppRouter>['drives']['get'];
typeOf(input.drive_id).is<number>(true);
typeOf(output.id).is<number>(true);

const { useTRPC } = createTRPCContext<AppRouter>();
export function useEverything(): void {
  const api = useTRPC();
  const drives = useQuery(api.drives.list.queryOptions({ limit: 5 }));
  typeOf(drives.data?.[0].id).is<number | undefined>(true);
  typeOf(drives.error?.data?.code).is<string | undefined>(true);
  useQuery(api.vehicles.list.queryOptions());
  // @ts-expect-error
  useQuery(api.drives.get.queryOptions({}));

  const send = useMutation(api.commands.send.mutationOptions());
  send.mutate({ vehicle_id: 1, command: 'lock' });
  // @ts-expect-error
  send.mutate({ command: 'lock' });

  typeOf(useSubscription(api.events.signals.subscriptionOptions({})).data?.field).is<string | undefined>(
    true,
  );
  typeOf(useSubscription(api.changes.stream.subscriptionOptions({})).data?.id).is<string | undefined>(true);
}
