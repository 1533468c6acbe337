import { Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { DataTable, Loaded, Pager, Panel, useApi, useFormat } from '../../kit';
import { labelIn, namedOptions, sentence } from './form-values';
import { StatusBadge } from './StatusBadge';

const PAGE_SIZE = 25;

export function AutomationHistory(): ReactNode {
  const format = useFormat();
  const [page, setPage] = useState(0);
  const names = namedOptions(useApi('automations.list').data);
  const runs = useApi(
    'automations.history',
    { limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE },
    { refetchMs: 10_000 },
  );
  return (
    <Panel title="History">
      <Loaded query={runs} empty="No runs in the last 90 days.">
        {(rows) => (
          <DataTable
            label="Automation runs"
            rows={rows.slice(0, PAGE_SIZE)}
            columns={[
              { title: 'Time', cell: (run) => format.dateTime(run.triggered_at) },
              { title: 'Automation', cell: (run) => labelIn(names, run.automation_id) },
              {
                title: 'Trigger',
                cell: (run) => (run.trigger === 'cron' ? 'Schedule' : sentence(run.trigger)),
                wide: true,
              },
              {
                title: 'Outcome',
                cell: (run) => (
                  <>
                    <StatusBadge status={run.status} />
                    <Text size="xs" style={{ whiteSpace: 'pre-line' }}>
                      {run.reason ??
                        run.commands
                          .map(
                            ({ command, status, error }) =>
                              `${sentence(command)}: ${status}${error ? ` (${error})` : ''}`,
                          )
                          .join('\n')}
                    </Text>
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <Pager page={page} onPage={setPage} hasMore={(runs.data?.length ?? 0) > PAGE_SIZE} />
    </Panel>
  );
}
