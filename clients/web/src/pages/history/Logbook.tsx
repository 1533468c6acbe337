import { Group, Text } from '@mantine/core';
import { DataTable, Loaded, Panel, Sections, useApi, useFormat } from '../../kit';
import { sumKnown } from './figures';
import { HistoryPage } from './HistoryPage';
import { LogbookRows } from './LogbookRows';
import { ExportButton, useChoice } from './list-controls';
import { PURPOSES, purposeLabel } from './purposes';
import { Totals } from './Totals';
import { type DriveFilters, useDriveFilters } from './useDriveFilters';

const PERIODS = (['month', 'day', 'week', 'year'] as const).map((value) => ({ value, label: `By ${value}` }));

export default function Logbook() {
  const format = useFormat();
  const filters = useDriveFilters();
  const { filter, bar, controls } = filters;
  const [period, periodSelect] = useChoice('by', 'Total by', PERIODS);
  const totals = useApi('logbook.totals', { ...filter, period });
  const stats = [...PURPOSES.map(({ value }) => value), null].map((purpose) => {
    const rows = totals.data?.filter((row) => row.purpose === purpose) ?? [];
    const drives = sumKnown(rows.map((row) => row.drives)) ?? 0;
    return {
      label: purposeLabel(purpose),
      value: format.distance(sumKnown(rows.map((row) => row.distance_m))),
      hint: totals.data && format.count(drives, 'drive'),
    };
  });
  const table = (
    <Panel title="Totals by purpose" actions={periodSelect}>
      <Loaded query={totals} empty="No drives match these filters.">
        {(rows) => (
          <DataTable
            label="Totals by purpose"
            rows={rows}
            columns={[
              { title: 'Starting', cell: (row) => format.date(row.period_start) },
              { title: 'Purpose', cell: (row) => purposeLabel(row.purpose) },
              { title: 'Drives', right: true, wide: true, cell: (row) => format.number(row.drives) },
              { title: 'Distance', right: true, cell: (row) => format.distance(row.distance_m) },
              {
                title: 'Corrections',
                right: true,
                wide: true,
                cell: (row) => (row.distance_correction_m ? format.distance(row.distance_correction_m) : ''),
              },
              { title: 'Time', right: true, wide: true, cell: (row) => format.duration(row.duration_s) },
              { title: 'Energy', right: true, wide: true, cell: (row) => format.energy(row.energy_used_wh) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
  return (
    <HistoryPage title="Logbook" actions={<ExportButton type="logbook" filter={filter} />}>
      <Group gap="xs">
        {bar}
        {controls}
      </Group>
      {totals.data && totals.data.length > 0 && <Totals items={stats} />}
      <OdometerAccount {...filters} />
      <Sections
        tabs={[
          { value: 'entries', label: 'Entries', content: <LogbookRows {...filters} /> },
          { value: 'totals', label: 'Totals', content: table },
        ]}
      />
    </HistoryPage>
  );
}

/** Gaps have no purpose or tag, so this is about all drives of the period. */
function OdometerAccount({ scope }: DriveFilters) {
  const format = useFormat();
  const totals = useApi('analytics.fleet', scope).data;
  if (!totals?.drive_count || totals.distance_m === null) return null;
  const { label, digits, fromSi } = format.unit('distance');
  const round = (metres: number) => Number(fromSi(metres).toFixed(digits));
  const shown = (value: number) => `${format.number(value, digits)} ${label}`;
  // Running sums are rounded, so that the terms add up as they are shown.
  const seenM = totals.distance_m + totals.unseen_distance_m;
  const [driven, withGaps, whole] = [
    round(totals.distance_m),
    round(seenM),
    round(seenM + totals.distance_correction_m),
  ];
  return (
    <Text size="sm" c="dimmed">
      All drives {shown(driven)} + gaps {shown(withGaps - driven)}
      {whole !== withGaps &&
        ` ${whole < withGaps ? '−' : '+'} corrections ${shown(Math.abs(whole - withGaps))}`}{' '}
      = {shown(whole)} on the odometer
    </Text>
  );
}
