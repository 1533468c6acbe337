import {
  keepPreviousData,
  type QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import type { Input, Output, Path } from '@voltrail/client';
import { api } from './api';
import { recordOf } from './narrow';
import { withSudo } from './sudo';
import { toast, toastError } from './toasts';

export function useApi<P extends Path>(
  path: P,
  input?: Input<P>,
  options: { enabled?: boolean; refetchMs?: number; keepPrevious?: boolean } = {},
): UseQueryResult<Output<P>> {
  return useQuery({
    queryKey: [path, input ?? {}],
    queryFn: ({ signal }) => api.call(path, input, { signal }),
    enabled: options.enabled ?? true,
    refetchInterval: options.refetchMs ?? false,
    placeholderData: options.keepPrevious ? keepPreviousData : undefined,
  });
}

/** Whether a query is about a record that this page is removing or has removed. The stream may tell of that first. */
export function isRemoved(queries: QueryClient, input: unknown): boolean {
  return queries
    .getMutationCache()
    .getAll()
    .filter(({ state }) => state.status !== 'error')
    .some(({ meta = {} }) => Object.entries(meta).some(([name, id]) => recordOf(input)[name] === id));
}

/**
 * `removes` names the id of a record that the action takes away, so that nothing asks for it again.
 * `quiet` leaves an error to the page that shows it. One that a `Form` shows raises no toast anyway.
 */
export function useAction<P extends Path>(
  path: P,
  options: { success?: string; timeoutMs?: number; removes?: Record<string, number>; quiet?: boolean } = {},
): UseMutationResult<Output<P>, Error, Input<P>> {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (input: Input<P>) =>
      withSudo((headers) => api.call(path, input, { headers, timeoutMs: options.timeoutMs })),
    meta: options.removes,
    // A removal is forgotten with its page, since it may be undone.
    gcTime: 0,
    onSuccess() {
      if (options.success) toast(options.success);
      void queries.invalidateQueries({ predicate: ({ queryKey: [, input] }) => !isRemoved(queries, input) });
    },
    onError(error) {
      if (!options.quiet) toastError(error);
    },
  });
}
