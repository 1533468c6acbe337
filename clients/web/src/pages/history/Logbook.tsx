import { Anchor, NativeSelect, Text } from '@mantine/core';
import type { Drive } from '@voltrail/client';
import { Link } from 'wouter';
import {
  DataTable,
  Loaded,
  MAIN_LIST,
  Page,
  PagedTable,
  Panel,
  Sections,
  Stats,
  useAction,
  useApi,
  useFormat,
  useLevel,
  useParam,
} from '../../kit';
import { journey, sumKnown } from './figures';
import { asPurpose, PURPOSES, purposeLabel } from './purposes';
import { type DriveFilter, useDriveFilters } from './useDriveFilters';

const PERIODS = ['day', 'week', 'month', 'year'] as const;

export default function Logbook() {
  const format = useFormat();
  const { filter, bar } = useDriveFilters();
  const [by, setBy] = useParam('by', 'month');
  const period = PERIODS.find((name) => name === by) ?? 'month';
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
    <Panel
      title="Totals by purpose"
      actions={
        <NativeSelect
          label="Per"
          data={[...PERIODS]}
          value={period}
          onChange={(event) => setBy(event.currentTarget.value)}
        />
      }
    >
      <Loaded query={totals} empty="No drives match these filters.">
        {(rows) => (
          <DataTable
            label="Totals by purpose"
            rows={rows}
            columns={[
              { title: 'Starting', cell: (row) => row.period_start },
              { title: 'Purpose', cell: (row) => purposeLabel(row.purpose) },
              { title: 'Drives', right: true, cell: (row) => format.number(row.drives) },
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
    <Page title="Logbook" subtitle="What each drive was for">
      {bar}
      <Stats items={stats} />
      <OdometerAccount filter={filter} />
      <Sections
        tabs={[
          { value: 'entries', label: 'Entries', content: <Entries filter={filter} /> },
          { value: 'totals', label: 'Totals', content: table },
        ]}
      />
    </Page>
  );
}

/** Gaps have no purpose or tag, so this is about all drives of the period. */
function OdometerAccount({ filter: { vehicle_id, from, to } }: { filter: DriveFilter }) {
  const format = useFormat();
  const totals = useApi('analytics.fleet', { vehicle_id, from, to }).data;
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

function Distance({ drive: { distance_m, start_odometer_m: start, end_odometer_m: end } }: { drive: Drive }) {
  const { distance } = useFormat();
  const shown = distance(distance_m);
  if (start === null || end === null || end < start || Math.abs(end - start - (distance_m ?? 0)) < 1)
    return shown;
  return (
    <>
      {shown}
      <Text size="xs" c="dimmed">
        corrected from {distance(end - start)}
      </Text>
    </>
  );
}

function Entries({ filter }: { filter: DriveFilter }) {
  const format = useFormat();
  return (
    <PagedTable
      label="Logbook entries"
      path="drives.list"
      filter={filter}
      paging={MAIN_LIST}
      empty="No drives match these filters."
      columns={[
        {
          title: 'Started',
          cell: (drive) => (
            <Anchor component={Link} size="sm" href={`/drives/${drive.id}`}>
              {format.dateTime(drive.started_at)}
            </Anchor>
          ),
        },
        { title: 'Route', wide: true, cell: journey },
        {
          title: 'Odometer',
          right: true,
          wide: true,
          cell: (drive) => format.distance(drive.end_odometer_m),
        },
        { title: 'Distance', right: true, cell: (drive) => <Distance drive={drive} /> },
        { title: 'Purpose', cell: (drive) => <PurposePicker key={drive.id} drive={drive} /> },
        { title: 'Tags', wide: true, cell: (drive) => drive.tags.join(', ') },
        { title: 'Notes', wide: true, cell: (drive) => drive.notes },
      ]}
    />
  );
}

function PurposePicker({ drive }: { drive: Drive }) {
  const format = useFormat();
  const save = useAction('logbook.update');
  if ((useLevel(drive.vehicle_id) ?? 'viewer') === 'viewer') return purposeLabel(drive.purpose);
  return (
    <NativeSelect
      size="xs"
      miw={110}
      aria-label={`Purpose of the drive of ${format.dateTime(drive.started_at)}`}
      data={[{ value: '', label: 'Unclassified' }, ...PURPOSES]}
      value={(save.isPending ? save.variables.purpose : drive.purpose) ?? ''}
      onChange={(event) =>
        save.mutate({ drive_id: drive.id, purpose: asPurpose(event.currentTarget.value) ?? null })
      }
    />
  );
}
