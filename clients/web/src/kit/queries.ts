import {
  keepPreviousData,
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
    onSuccess() {
      if (options.success) toast(options.success);
      const gone = Object.entries(options.removes ?? {});
      void queries.invalidateQueries({
        predicate: ({ queryKey: [, input] }) => !gone.some(([name, id]) => recordOf(input)[name] === id),
      });
    },
    onError(error) {
      if (!options.quiet) toastError(error);
    },
  });
}
