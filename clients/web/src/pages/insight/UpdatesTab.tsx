import { Badge } from '@mantine/core';
import type { SoftwareUpdateStatus } from '@voltrail/client';
import { DataTable, Loaded, Pager, Panel, useApi, useFormat } from '../../kit';
import { usePaging } from './usePaging';
import type { ScopeProps } from './VehiclePage';

const COLORS: Record<SoftwareUpdateStatus, string> = {
  available: 'blue',
  installed: 'teal',
  skipped: 'gray',
};

export function UpdatesTab({ scope }: ScopeProps) {
  const format = useFormat();
  const paging = usePaging(scope);
  const query = useApi('softwareUpdates.list', paging.input);
  return (
    <Panel title="Software updates">
      <Loaded query={query} empty="No software updates in this period.">
        {(rows) => (
          <>
            <DataTable
              label="Software updates"
              rows={paging.visible(rows)}
              columns={[
                { title: 'Version', cell: (update) => update.version },
                {
                  title: 'Status',
                  cell: (update) => (
                    <Badge variant="light" color={COLORS[update.status]}>
                      {update.status}
                    </Badge>
                  ),
                },
                { title: 'Previous', wide: true, cell: (update) => update.previous_version ?? '–' },
                { title: 'First seen', cell: (update) => format.date(update.started_at) },
                { title: 'Installed', wide: true, cell: (update) => format.dateTime(update.completed_at) },
              ]}
            />
            <Pager {...paging.pager(rows)} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
