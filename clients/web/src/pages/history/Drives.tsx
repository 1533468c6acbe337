import { Stack, Text } from '@mantine/core';
import {
  Loaded,
  MAIN_LIST,
  Page,
  PagedTable,
  Sections,
  Stats,
  useApi,
  useFormat,
  useVehicles,
} from '../../kit';
import { journey, levelChange, ratio, sumKnown } from './figures';
import { type DriveFilter, useDriveFilters } from './useDriveFilters';

export default function Drives() {
  const { filter, bar } = useDriveFilters();
  return (
    <Page title="Drives">
      {bar}
      <Sections
        tabs={[
          {
            value: 'drives',
            label: 'Drives',
            content: (
              <Stack>
                <Totals filter={filter} />
                <DriveList filter={filter} />
              </Stack>
            ),
          },
          { value: 'gaps', label: 'Gaps', content: <Gaps filter={filter} /> },
        ]}
      />
    </Page>
  );
}

function Totals({ filter }: { filter: DriveFilter }) {
  const format = useFormat();
  const totals = useApi('logbook.totals', { ...filter, period: 'year' });
  if (totals.data?.length === 0) return null;
  return (
    <Loaded query={totals}>
      {(rows) => (
        <Stats
          items={[
            { label: 'Drives', value: format.number(sumKnown(rows.map((row) => row.drives))) },
            { label: 'Distance', value: format.distance(sumKnown(rows.map((row) => row.distance_m))) },
            { label: 'Time driving', value: format.duration(sumKnown(rows.map((row) => row.duration_s))) },
            { label: 'Energy used', value: format.energy(sumKnown(rows.map((row) => row.energy_used_wh))) },
          ]}
        />
      )}
    </Loaded>
  );
}

function DriveList({ filter }: { filter: DriveFilter }) {
  const format = useFormat();
  const { nameOf } = useVehicles();
  return (
    <PagedTable
      label="Drives"
      path="drives.list"
      filter={filter}
      paging={MAIN_LIST}
      empty="No drives match these filters."
      href={(drive) => `/drives/${drive.id}`}
      columns={[
        { title: 'Started', cell: (drive) => format.dateTime(drive.started_at) },
        { title: 'Vehicle', wide: true, cell: (drive) => nameOf(drive.vehicle_id) },
        { title: 'Route', cell: journey },
        { title: 'Distance', right: true, cell: (drive) => format.distance(drive.distance_m) },
        {
          title: 'Duration',
          right: true,
          wide: true,
          cell: (drive) => format.duration(drive.duration_s),
        },
        { title: 'Battery', right: true, wide: true, cell: levelChange },
        {
          title: 'Efficiency',
          right: true,
          wide: true,
          cell: (drive) => format.efficiency(ratio(drive.energy_used_wh, drive.distance_m)),
        },
      ]}
    />
  );
}

function Gaps({ filter }: { filter: DriveFilter }) {
  const { vehicles, nameOf } = useVehicles();
  const vehicleId = filter.vehicle_id ?? vehicles[0]?.id;
  if (vehicleId === undefined) return <Text c="dimmed">Add a vehicle to see its gaps.</Text>;
  return (
    <Stack>
      <Text c="dimmed" size="sm">
        Distance that {nameOf(vehicleId)} covered while no data arrived. Gaps have no purpose or tags, and are
        not part of the drive totals.
      </Text>
      <GapList vehicleId={vehicleId} filter={filter} />
    </Stack>
  );
}

function GapList({ vehicleId, filter }: { vehicleId: number; filter: DriveFilter }) {
  const format = useFormat();
  return (
    <PagedTable
      label="Gaps"
      path="drives.gaps"
      filter={{ vehicle_id: vehicleId, from: filter.from, to: filter.to }}
      paging={MAIN_LIST}
      empty="No gaps in this period."
      columns={[
        { title: 'Last seen', cell: (gap) => format.dateTime(gap.started_at) },
        { title: 'Seen again', cell: (gap) => format.dateTime(gap.ended_at) },
        { title: 'Between', wide: true, cell: journey },
        { title: 'Distance', right: true, cell: (gap) => format.distance(gap.distance_m) },
        { title: 'Battery', right: true, wide: true, cell: levelChange },
      ]}
    />
  );
}
