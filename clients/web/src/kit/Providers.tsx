import '@mantine/core/styles.css';
import { MantineProvider } from '@mantine/core';
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { VoltrailError } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Anonymous } from './format';
import { SudoPrompt } from './SudoPrompt';
import { doubtSession } from './session';
import { readableColors, theme } from './theme';
import { Toasts } from './toasts';

function isRefusal(error: Error): boolean {
  const status = error instanceof VoltrailError ? (error.status ?? 0) : 0;
  return status >= 400 && status < 500;
}

// The server may be on the LAN, so the browser's idea of "offline" must not pause requests.
const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, { queryKey: [path] }) {
      if (path !== 'users.me') doubtSession(queries, error);
    },
  }),
  mutationCache: new MutationCache({ onError: (error) => doubtSession(queries, error) }),
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !isRefusal(error),
    },
    mutations: { networkMode: 'always' },
  },
});

export function Providers({ anonymous = false, children }: { anonymous?: boolean; children: ReactNode }) {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={readableColors} defaultColorScheme="auto">
      <QueryClientProvider client={queries}>
        <Anonymous value={anonymous}>
          {children}
          <SudoPrompt />
          <Toasts />
        </Anonymous>
      </QueryClientProvider>
    </MantineProvider>
  );
}
