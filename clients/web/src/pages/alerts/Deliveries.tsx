import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Loaded, labelIn, PagedTable, Stats, useApi, useFormat } from '../../kit';
import { namedOptions } from './form-values';
import { StatusBadge } from './StatusBadge';

const POLL_MS = 10_000;

export function Deliveries(): ReactNode {
  const format = useFormat();
  const stats = useApi('deliveries.stats', {}, { refetchMs: POLL_MS });
  const channels = namedOptions(useApi('channels.list').data);
  return (
    <Stack>
      <Loaded query={stats}>
        {(totals) => (
          <Stats
            items={[
              { label: 'Sent', value: format.number(totals.total_sent) },
              { label: 'Failed', value: format.number(totals.total_failed) },
              { label: 'Waiting', value: format.number(totals.total_pending) },
              {
                label: 'Success rate',
                value: format.percent(totals.success_rate === null ? null : totals.success_rate * 100),
              },
            ]}
          />
        )}
      </Loaded>
      <PagedTable
        label="Deliveries"
        path="deliveries.logs"
        filter={{}}
        refetchMs={POLL_MS}
        empty="Nothing has been sent yet."
        columns={[
          { title: 'Time', cell: (row) => format.dateTime(row.created_at) },
          { title: 'Channel', cell: (row) => labelIn(channels, row.channel_id), wide: true },
          {
            title: 'Message',
            cell: (row) => (
              <>
                {row.title}
                <Text size="xs" c="dimmed">
                  {row.error ?? row.message}
                </Text>
              </>
            ),
          },
          { title: 'Status', cell: (row) => <StatusBadge status={row.status} /> },
          { title: 'Attempts', cell: (row) => row.attempts, right: true, wide: true },
        ]}
      />
    </Stack>
  );
}
