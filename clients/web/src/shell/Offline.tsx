import { Alert, Button, Text } from '@mantine/core';
import { useNetwork } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { VoltrailError } from '@voltrail/client';
import { CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi, useStreamStatus } from '../kit';

const ASK_AGAIN_MS = 5000;

/** The server may be on the LAN, so only a request that got no answer counts, and not the browser's own idea. */
export function useUnreachable(): boolean {
  const refetchMs = useStreamStatus() === 'down' ? ASK_AGAIN_MS : undefined;
  const { error } = useApi('users.me', {}, { refetchMs });
  return error instanceof VoltrailError && error.code === 'NETWORK_ERROR';
}

export function Offline(): ReactNode {
  const queries = useQueryClient();
  const { online } = useNetwork();
  if (!useUnreachable()) return null;
  return (
    <Alert
      color="orange"
      mb="md"
      icon={<CloudOff aria-hidden />}
      title={online ? 'Voltrail cannot be reached' : 'You are offline'}
    >
      <Text size="sm">What you see may be out of date, and commands cannot be sent.</Text>
      <Button mt="xs" size="xs" variant="default" onClick={() => queries.invalidateQueries()}>
        Try again
      </Button>
    </Alert>
  );
}
