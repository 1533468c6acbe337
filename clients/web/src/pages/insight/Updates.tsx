import { Badge } from '@mantine/core';
import type { SoftwareUpdateStatus } from '@voltrail/client';
import { PagedTable, Panel, sentence, useFormat } from '../../kit';
import type { ScopeProps } from './VehiclePage';

const COLORS: Record<SoftwareUpdateStatus, string> = {
  available: 'blue',
  installed: 'teal',
  skipped: 'gray',
};

export function Updates({ scope }: ScopeProps) {
  const format = useFormat();
  return (
    <Panel title="Software updates">
      <PagedTable
        label="Software updates"
        path="softwareUpdates.list"
        filter={scope}
        empty="No software updates in this period."
        columns={[
          { title: 'Version', cell: (update) => update.version },
          {
            title: 'Status',
            cell: (update) => (
              <Badge variant="light" color={COLORS[update.status]}>
                {sentence(update.status)}
              </Badge>
            ),
          },
          { title: 'Previous', wide: true, cell: (update) => update.previous_version ?? '–' },
          { title: 'First seen', cell: (update) => format.date(update.started_at) },
          { title: 'Installed', wide: true, cell: (update) => format.dateTime(update.completed_at) },
        ]}
      />
    </Panel>
  );
}
