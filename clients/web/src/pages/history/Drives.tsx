import { Group, Text } from '@mantine/core';
import type { Gap } from '@voltrail/client';
import { Loaded, MAIN_LIST, PagedTable, Sections, useApi, useFleet, useFormat, useParam } from '../../kit';
import { carColumn, useDriveColumns, When } from './columns';
import { journey, levelChange, sumKnown } from './figures';
import { HistoryPage } from './HistoryPage';
import { ExportButton, useSort } from './list-controls';
import { Totals } from './Totals';
import { type DriveFilters, useDriveFilters } from './useDriveFilters';

const SORTS = [
  ['Newest first', 'started_at', 'desc'],
  ['Oldest first', 'started_at', 'asc'],
  ['Farthest first', 'distance_m', 'desc'],
  ['Shortest first', 'distance_m', 'asc'],
  ['Most time', 'duration_s', 'desc'],
  ['Most energy', 'energy_used_wh', 'desc'],
  ['Top speed', 'max_speed_mps', 'desc'],
] as const;

export default function Drives() {
  const filters = useDriveFilters();
  const [tab] = useParam('tab');
  return (
    <HistoryPage
      title="Drives"
      actions={tab !== 'gaps' && <ExportButton type="drives" filter={filters.filter} />}
    >
      {filters.bar}
      <Sections
        tabs={[
          { value: 'drives', label: 'Recorded', content: <DriveList {...filters} /> },
          { value: 'gaps', label: 'Gaps', content: <Gaps {...filters} /> },
        ]}
      />
    </HistoryPage>
  );
}

function DriveList({ filter, narrowed, controls }: DriveFilters) {
  const format = useFormat();
  const [sort, sortSelect] = useSort(SORTS);
  const columns = useDriveColumns();
  const totals = useApi('logbook.totals', { ...filter, period: 'year' });
  return (
    <>
      <Group gap="xs">
        {controls}
        {sortSelect}
      </Group>
      {totals.data?.length !== 0 && (
        <Loaded query={totals}>
          {(rows) => (
            <Totals
              items={[
                { label: 'Drives', value: format.number(sumKnown(rows.map((row) => row.drives))) },
                { label: 'Distance', value: format.distance(sumKnown(rows.map((row) => row.distance_m))) },
                { label: 'Time', value: format.duration(sumKnown(rows.map((row) => row.duration_s))) },
                { label: 'Energy', value: format.energy(sumKnown(rows.map((row) => row.energy_used_wh))) },
              ]}
            />
          )}
        </Loaded>
      )}
      <PagedTable
        label="Drives"
        path="drives.list"
        filter={{ ...filter, ...sort }}
        paging={MAIN_LIST}
        empty={narrowed ? 'No drives match these filters.' : 'No drives in this period.'}
        href={(drive) => `/drives/${drive.id}`}
        columns={columns}
      />
    </>
  );
}

function Gaps({ scope }: DriveFilters) {
  const format = useFormat();
  const withCar = !useFleet().only;
  return (
    <>
      <Text c="dimmed" size="sm">
        Distance covered while no data arrived. It is not part of the drives’ totals.
      </Text>
      <PagedTable
        label="Gaps"
        path="drives.fleetGaps"
        filter={scope}
        paging={MAIN_LIST}
        empty="No gaps in this period."
        columns={[
          { title: 'Gap', cell: journey, under: (gap) => <When record={gap} withCar={withCar} /> },
          ...carColumn<Gap>(withCar),
          { title: 'Seen again', wide: true, cell: (gap) => format.dateTime(gap.ended_at) },
          { title: 'Battery', right: true, wide: true, cell: levelChange },
          { title: 'Distance', right: true, cell: (gap) => format.distance(gap.distance_m) },
        ]}
      />
    </>
  );
}
