import '@mantine/core/styles.css';
import { MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { VoltrailError } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Anonymous } from './format';
import { SudoPrompt } from './SudoPrompt';
import { readableColors, theme } from './theme';
import { Toasts } from './toasts';

function isRefusal(error: Error): boolean {
  const status = error instanceof VoltrailError ? (error.status ?? 0) : 0;
  return status >= 400 && status < 500;
}

// The server may be on the LAN, so the browser's idea of "offline" must not pause requests.
const queries = new QueryClient({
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
