import { Anchor, Button, Checkbox, Group, NativeSelect, Paper, Text } from '@mantine/core';
import type { Drive, DrivePurpose, Gap } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import {
  type Column,
  DataTable,
  Empty,
  FormButton,
  Loaded,
  MAIN_LIST,
  useAction,
  useApi,
  useFleet,
  useFormat,
  usePaging,
} from '../../kit';
import { carColumn, When } from './columns';
import { journey } from './figures';
import { asPurpose, PURPOSES, purposeLabel } from './purposes';
import type { DriveFilters } from './useDriveFilters';

const MOST_GAPS = 200;

type Row = Pick<Drive, 'vehicle_id' | 'started_at'> & { id: string; record: Drive | Gap; drive?: Drive };

function rowOf(record: Drive | Gap, drive?: Drive): Row {
  const { id, vehicle_id, started_at } = record;
  return { id: `${drive ? 'drive' : 'gap'} ${id}`, vehicle_id, started_at, record, drive };
}

/** A page of drives, with the gaps between them unless only some drives are selected. */
export function LogbookRows({ filter, scope, narrowed }: DriveFilters): ReactNode {
  const paging = usePaging(filter, MAIN_LIST);
  const drives = useApi('drives.list', paging.input);
  const found = drives.data ?? [];
  const shown = paging.visible(found);
  // From the next page's first drive to this page's first, so that each gap is on one page.
  const between = {
    from: found[shown.length]?.started_at ?? scope.from,
    to: paging.input.offset > 0 ? found[0]?.started_at : scope.to,
  };
  const withGaps = !narrowed && drives.data !== undefined && (found.length > 0 || paging.input.offset === 0);
  const gaps = useApi('drives.fleetGaps', { ...scope, ...between, limit: MOST_GAPS }, { enabled: withGaps });
  const unseen = (withGaps && gaps.data) || [];
  const rows = [...shown.map((drive) => rowOf(drive, drive)), ...unseen.map((gap) => rowOf(gap))].sort(
    (a, b) => Date.parse(b.started_at) - Date.parse(a.started_at),
  );
  return (
    <>
      {withGaps && gaps.error && <Loaded query={gaps}>{() => null}</Loaded>}
      <Loaded query={drives}>
        {() =>
          rows.length > 0 ? (
            <Rows key={JSON.stringify(paging.input)} rows={rows} readAt={drives.dataUpdatedAt} />
          ) : (
            <Empty>{narrowed ? 'No drives match these filters.' : 'No drives in this period.'}</Empty>
          )
        }
      </Loaded>
      {unseen.length === MOST_GAPS && (
        <Text size="sm" c="dimmed">
          This page shows its newest {MOST_GAPS} gaps. Drives lists them all.
        </Text>
      )}
      {paging.pager(drives.data)}
    </>
  );
}

function Rows({ rows, readAt }: { rows: Row[]; readAt: number }) {
  const format = useFormat();
  const { only, few } = useFleet();
  const ids = [...new Set(rows.flatMap(({ drive }) => drive?.vehicle_id ?? []))].sort();
  const cars = useApi('vehicles.list', { ids }, { enabled: !few && ids.length > 0, keepPrevious: true }).data;
  const mayMark = (drive: Drive) =>
    (few ?? cars)?.some(({ id, level }) => id === drive.vehicle_id && level !== 'viewer');
  const markable = rows.flatMap(({ drive }) => (drive && mayMark(drive) ? drive.id : []));
  const [ticked, setTicked] = useState<number[]>([]);
  const chosen = markable.filter((id) => ticked.includes(id));
  const all = chosen.length === markable.length;
  const ticks: Column<Row> = {
    title: 'Select',
    head: (
      <Checkbox
        aria-label="Select all on this page"
        checked={all}
        indeterminate={!all && chosen.length > 0}
        onChange={() => setTicked(all ? [] : markable)}
      />
    ),
    cell: ({ drive }) =>
      drive &&
      mayMark(drive) && (
        <Checkbox
          aria-label={`Select the drive of ${format.dateTime(drive.started_at)}`}
          checked={chosen.includes(drive.id)}
          onChange={({ currentTarget: { checked } }) =>
            setTicked(checked ? [...chosen, drive.id] : chosen.filter((id) => id !== drive.id))
          }
        />
      ),
  };
  return (
    <>
      <DataTable
        label="Logbook entries"
        rows={rows}
        columns={[
          ...(markable.length > 0 ? [ticks] : []),
          {
            title: 'Drive',
            cell: ({ record, drive }) =>
              drive ? (
                <Anchor component={Link} inherit fw={500} href={`/drives/${drive.id}`}>
                  {journey(drive)}
                </Anchor>
              ) : (
                journey(record)
              ),
            under: ({ record, drive }) => (
              <>
                <When record={record} withCar={!only} />
                <Text span inherit hiddenFrom="sm">
                  {' '}
                  · {format.distance(record.distance_m)}
                </Text>
                {drive && <Correction drive={drive} />}
                {drive && <div>{[...drive.tags, drive.notes].filter(Boolean).join(' · ')}</div>}
              </>
            ),
          },
          ...carColumn<Row>(!only),
          {
            title: 'Odometer',
            right: true,
            wide: true,
            cell: ({ record }) => format.distance(record.end_odometer_m),
          },
          {
            title: 'Distance',
            right: true,
            wide: true,
            cell: ({ record }) => format.distance(record.distance_m),
          },
          {
            title: 'Purpose',
            cell: ({ drive }) => {
              if (!drive) return 'Gap: driven unseen';
              return mayMark(drive) ? (
                <PurposePicker drive={drive} readAt={readAt} />
              ) : (
                purposeLabel(drive.purpose)
              );
            },
            under: ({ drive }) => drive?.driver,
          },
        ]}
      />
      {chosen.length > 0 && <Marks ids={chosen} onDone={() => setTicked([])} />}
    </>
  );
}

function Correction({
  drive: { distance_m, start_odometer_m: start, end_odometer_m: end },
}: {
  drive: Drive;
}) {
  const { distance } = useFormat();
  if (start === null || end === null || end < start || Math.abs(end - start - (distance_m ?? 0)) < 1)
    return null;
  return ` · corrected from ${distance(end - start)}`;
}

/** What was picked stays until the list has been read again after the save, or the save has failed. */
function PurposePicker({ drive, readAt }: { drive: Drive; readAt: number }) {
  const format = useFormat();
  const save = useAction('logbook.update');
  const [picked, pick] = useState<{ purpose: DrivePurpose | null; savedAt: number }>();
  return (
    <NativeSelect
      size="xs"
      w={124}
      aria-label={`Purpose of the drive of ${format.dateTime(drive.started_at)}`}
      data={[{ value: '', label: 'Not set' }, ...PURPOSES]}
      value={(picked && picked.savedAt >= readAt ? picked : drive).purpose ?? ''}
      onChange={(event) => {
        const purpose = asPurpose(event.currentTarget.value) ?? null;
        pick({ purpose, savedAt: Infinity });
        save.mutate(
          { drive_id: drive.id, purpose },
          { onSuccess: () => pick({ purpose, savedAt: Date.now() }), onError: () => pick(undefined) },
        );
      }}
    />
  );
}

function Marks({ ids, onDone }: { ids: number[]; onDone: () => void }) {
  const drives = useFormat().count(ids.length, 'drive');
  const save = useAction('logbook.updateMany', { success: `${drives} marked` });
  return (
    <Paper
      role="group"
      aria-label="Mark the selected drives"
      className="logbook-marks"
      withBorder
      shadow="md"
      p="xs"
    >
      <Group gap="xs">
        <Text size="sm" fw={600} px={4}>
          {drives}
        </Text>
        {[...PURPOSES.map(({ value }) => value), null].map((purpose) => (
          <Button
            key={purpose}
            size="xs"
            variant="default"
            disabled={save.isPending}
            onClick={() => save.mutate({ drive_ids: ids, purpose }, { onSuccess: onDone })}
          >
            {purposeLabel(purpose)}
          </Button>
        ))}
        <FormButton
          subtle
          label="Set driver"
          title={`Driver of ${drives}`}
          fields={[{ name: 'driver', label: 'Driver', type: 'text', required: true }]}
          submitLabel="Save driver"
          onSubmit={({ driver }) => save.mutateAsync({ drive_ids: ids, driver }).then(onDone)}
        />
      </Group>
    </Paper>
  );
}
