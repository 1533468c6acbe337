import { Flex, Group, SimpleGrid, Stack } from '@mantine/core';
import type { Drive as DriveRecord, Position } from '@voltrail/client';
import { useMemo } from 'react';
import { useParams } from 'wouter';
import { useBreaks } from '../../charts';
import { DownloadLink, Loaded, Page, Stats, useApi, useFormat, useLevel, VehicleName } from '../../kit';
import type { MapMarker } from '../../map';
import { RepairPanel } from '../data/RepairActions';
import { DriveSummary } from '../helix/Summary';
import { DriveLinks } from './DriveLinks';
import { journey, levelChange, ratio } from './figures';
import { LogbookEntry, LogbookNote } from './LogbookEntry';
import { RouteAndCharts } from './RouteAndCharts';

const CHARTS = [
  { label: 'Speed', field: 'speed', quantity: 'speed' },
  { label: 'Power', field: 'power', quantity: 'power' },
  { label: 'Battery', field: 'battery_level', quantity: 'percent' },
  { label: 'Elevation', field: 'elevation', quantity: 'elevation' },
] as const;

export default function Drive() {
  const { id } = useParams<{ id: string }>();
  const format = useFormat();
  const query = useApi('drives.get', { drive_id: Number(id) });
  const found = query.data;
  const mayEdit = (useLevel(found?.vehicle_id) ?? 'viewer') !== 'viewer';
  return (
    <Page
      title={found?.ended_at ? journey(found) : 'Drive'}
      subtitle={
        found && (
          <>
            <VehicleName id={found.vehicle_id} /> · {format.dateTime(found.started_at)} ·{' '}
            {format.distance(found.distance_m)} in {format.duration(found.duration_s)}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(drive) => (
          <Stack key={drive.id}>
            {/* On a phone the figures would push the map off the screen. */}
            <Flex direction={{ base: 'column-reverse', md: 'column' }} gap="md">
              <Stats
                items={[
                  { label: 'Distance', value: format.distance(drive.distance_m) },
                  {
                    label: 'Duration',
                    value: format.duration(drive.duration_s),
                    hint: drive.ended_at ? undefined : 'Under way',
                  },
                  {
                    label: 'Energy used',
                    value: format.energy(drive.energy_used_wh),
                    hint: drive.energy_source === 'range' ? 'Estimated from range' : undefined,
                  },
                  { label: 'Regenerated', value: format.energy(drive.energy_regen_wh) },
                  {
                    label: 'Consumption',
                    value: format.efficiency(ratio(drive.energy_used_wh, drive.distance_m)),
                  },
                  { label: 'Battery', value: levelChange(drive) },
                  {
                    label: 'Average speed',
                    value: format.speed(drive.avg_speed_mps),
                    hint: `Top ${format.speed(drive.max_speed_mps)}`,
                  },
                  { label: 'Outside', value: format.temperature(drive.outside_temp_avg_c) },
                ]}
              />
              <Route drive={drive} />
            </Flex>
            <DriveSummary id={drive.id} />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              {mayEdit ? <LogbookEntry drive={drive} /> : <LogbookNote drive={drive} />}
              {mayEdit && <DriveLinks drive={drive} />}
            </SimpleGrid>
            <RepairPanel kind="drive" record={drive} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

const secondsOf = ({ timestamp }: { timestamp: string }): number => Date.parse(timestamp) / 1000;

function Route({ drive }: { drive: DriveRecord }) {
  const input = { drive_id: drive.id, points: 1000 };
  const options = { refetchMs: drive.ended_at ? undefined : 10_000 };
  const positions = useApi('drives.positions', input, options);
  const readings = useApi('drives.telemetry', input, options);
  const breaks = useBreaks(drive);
  const points = useMemo(
    () => (positions.data ?? []).map((position) => ({ ...position, at: secondsOf(position) })),
    [positions.data],
  );
  return (
    <Loaded query={positions.data ? readings : { ...positions, data: undefined }}>
      {(rows) => (
        <RouteAndCharts
          points={points}
          markers={endsOf(drive, points)}
          breaks={breaks}
          times={rows.map(secondsOf)}
          charts={CHARTS.map(({ field, ...chart }) => ({ ...chart, values: rows.map((row) => row[field]) }))}
        >
          {points.length > 0 && (
            <Group gap="xs" justify="flex-end">
              <DownloadLink path={`/drives/${drive.id}/route?format=gpx`}>GPX</DownloadLink>
              <DownloadLink path={`/drives/${drive.id}/route?format=geojson`}>GeoJSON</DownloadLink>
            </Group>
          )}
        </RouteAndCharts>
      )}
    </Loaded>
  );
}

function endsOf({ start_place, end_place, ended_at }: DriveRecord, route: Position[]): MapMarker[] {
  const [first, last] = [route[0], route.at(-1)];
  if (!first || !last) return [];
  return [
    { ...first, kind: 'start', label: start_place ?? 'Start', heading: null },
    ended_at
      ? { ...last, kind: 'end', label: end_place ?? 'End', heading: null }
      : { ...last, id: 'car', kind: 'car', label: 'Now' },
  ];
}
