import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DataTable, Loaded, Panel, useApi, useFormat } from '../../kit';
import { describeCommand } from './command-form';
import { failureInWords, statusInWords } from './command-words';

export function RecentDrives({ vehicleId }: { vehicleId: number }): ReactNode {
  const drives = useApi('drives.list', { vehicle_id: vehicleId, limit: 8 });
  const format = useFormat();
  return (
    <Panel
      title="Recent drives"
      actions={
        <Anchor component={Link} href={`/drives?vehicle=${vehicleId}`} size="sm">
          All drives
        </Anchor>
      }
    >
      <Loaded query={drives} empty="No drives yet.">
        {(rows) => (
          <DataTable
            label="Recent drives"
            rows={rows}
            href={(row) => `/drives/${row.id}`}
            columns={[
              { title: 'Started', cell: (row) => format.dateTime(row.started_at) },
              {
                title: 'To',
                wide: true,
                cell: (row) => (row.ended_at ? (row.end_place ?? '–') : 'Under way'),
              },
              { title: 'Distance', right: true, cell: (row) => format.distance(row.distance_m) },
              { title: 'Time', right: true, cell: (row) => format.duration(row.duration_s) },
              { title: 'Energy', right: true, wide: true, cell: (row) => format.energy(row.energy_used_wh) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function RecentCommands({ vehicleId }: { vehicleId: number }): ReactNode {
  const commands = useApi('commands.ofVehicle', { vehicle_id: vehicleId, limit: 15 }, { refetchMs: 10_000 });
  const format = useFormat();
  return (
    <Panel title="Recent commands">
      <Loaded query={commands} empty="No commands yet.">
        {(rows) => (
          <DataTable
            label="Recent commands"
            rows={rows}
            columns={[
              { title: 'Sent', cell: (row) => format.dateTime(row.created_at) },
              {
                title: 'Command',
                cell: (row) =>
                  describeCommand(row.command, row.params, format) +
                  (row.source === 'home_assistant' ? ', from Home Assistant' : ''),
              },
              {
                title: 'Result',
                cell: (row) =>
                  row.error ? failureInWords(row.error_code, row.error) : statusInWords(row.status),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
