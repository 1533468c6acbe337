import { Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { DataTable, Loaded, Pager, Stats, useApi, useFormat } from '../../kit';
import { labelIn, namedOptions } from './form-values';
import { StatusBadge } from './StatusBadge';

const PAGE_SIZE = 25;
const POLL = { refetchMs: 10_000 };

export function Deliveries(): ReactNode {
  const format = useFormat();
  const [page, setPage] = useState(0);
  const stats = useApi('deliveries.stats', {}, POLL);
  const log = useApi('deliveries.logs', { limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE }, POLL);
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
      <Loaded query={log} empty="Nothing has been sent yet.">
        {(rows) => (
          <DataTable
            label="Deliveries"
            rows={rows.slice(0, PAGE_SIZE)}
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
        )}
      </Loaded>
      <Pager page={page} onPage={setPage} hasMore={(log.data?.length ?? 0) > PAGE_SIZE} />
    </Stack>
  );
}
