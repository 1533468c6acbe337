import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import type { Input, Output, Path } from '@voltrail/client';
import { api, messageOf } from './api';
import { withSudo } from './sudo';
import { toast } from './toasts';

type CallOptions = { timeoutMs?: number; signal?: AbortSignal; headers?: Record<string, string> };

// The hooks' signatures tie input and output to the path; the compiler cannot follow that through a generic.
function call<P extends Path>(path: P, input: unknown, options: CallOptions): Promise<Output<P>> {
  return api.call(path as never, (input ?? {}) as never, options) as Promise<Output<P>>;
}

export function useApi<P extends Path>(
  path: P,
  input?: Input<P>,
  options: { enabled?: boolean; refetchMs?: number } = {},
): UseQueryResult<Output<P>> {
  return useQuery({
    queryKey: [path, input ?? {}],
    queryFn: ({ signal }) => call(path, input, { signal }),
    enabled: options.enabled ?? true,
    refetchInterval: options.refetchMs ?? false,
  });
}

/** `removes` names the id of a record that the action takes away, so that nothing asks for it again. */
export function useAction<P extends Path>(
  path: P,
  options: { success?: string; timeoutMs?: number; removes?: Record<string, number> } = {},
): UseMutationResult<Output<P>, Error, Input<P>> {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (input: Input<P>) =>
      withSudo((headers) => call(path, input, { headers, timeoutMs: options.timeoutMs })),
    onSuccess() {
      if (options.success) toast(options.success);
      const gone = Object.entries(options.removes ?? {});
      void queries.invalidateQueries({
        predicate: ({ queryKey: [, input] }) => !gone.some(([name, id]) => Object(input)[name] === id),
      });
    },
    onError: (error) => toast(messageOf(error), 'error'),
  });
}
