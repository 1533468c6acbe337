import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { labelIn, PagedTable, Panel, sentence, useApi, useFormat } from '../../kit';
import { describeRun } from './automation-words';
import { namedOptions } from './form-values';
import { RUNS_POLL_MS } from './last-runs';
import { StatusBadge } from './StatusBadge';

export function AutomationHistory(): ReactNode {
  const format = useFormat();
  const names = namedOptions(useApi('automations.list').data);
  return (
    <Panel title="History">
      <PagedTable
        label="Automation runs"
        path="automations.history"
        filter={{}}
        refetchMs={RUNS_POLL_MS}
        empty="No runs in the last 90 days."
        columns={[
          { title: 'Time', cell: (run) => format.dateTime(run.triggered_at) },
          { title: 'Automation', cell: (run) => labelIn(names, run.automation_id) },
          {
            title: 'Trigger',
            cell: (run) =>
              run.manual ? 'By hand' : run.trigger === 'cron' ? 'Schedule' : sentence(run.trigger),
            wide: true,
          },
          {
            title: 'Outcome',
            cell: (run) => (
              <>
                <StatusBadge status={run.outcome} />
                <Text size="xs" style={{ whiteSpace: 'pre-line' }}>
                  {describeRun(run)}
                </Text>
              </>
            ),
          },
        ]}
      />
    </Panel>
  );
}
