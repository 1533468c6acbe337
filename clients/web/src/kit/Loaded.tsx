import { Alert, Button, Center, Loader, Text } from '@mantine/core';
import { VoltrailError } from '@voltrail/client';
import type { ReactNode } from 'react';
import { messageOf } from './refusals';

type Props<T> = {
  query: {
    data: T | undefined;
    error: unknown;
    isFetching: boolean;
    fetchStatus: string;
    refetch(): unknown;
  };
  empty?: ReactNode;
  children: (data: T) => ReactNode;
};

export function Empty({ children }: { children: ReactNode }) {
  return (
    <Text component="div" c="dimmed" ta="center" py="xl">
      {children}
    </Text>
  );
}

export function Loaded<T>({ query, empty, children }: Props<T>) {
  const { data, error } = query;
  // Asking again would not help.
  if (data === undefined && error instanceof VoltrailError && error.status === 404)
    return <Empty>{messageOf(error)}</Empty>;
  const isEmpty = empty && Array.isArray(data) && data.length === 0;
  return (
    <>
      {error != null && (
        <Alert color="red" title={data === undefined ? 'Could not load this' : 'Could not refresh this'}>
          <Text size="sm">{messageOf(error)}</Text>
          <Button
            mt="xs"
            size="xs"
            variant="default"
            loading={query.isFetching}
            onClick={() => query.refetch()}
          >
            Try again
          </Button>
        </Alert>
      )}
      {data === undefined &&
        !error &&
        (query.fetchStatus === 'idle' ? (
          <Empty>{empty ?? 'Nothing to show yet.'}</Empty>
        ) : (
          <Center py="xl" role="status" aria-label="Loading">
            <Loader size="sm" />
          </Center>
        ))}
      {data !== undefined && (isEmpty ? <Empty>{empty}</Empty> : children(data))}
    </>
  );
}
