import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { DriveReading, Drive as DriveRecord } from '@voltrail/client';
import { useMemo, useState } from 'react';
import { useParams } from 'wouter';
import { TimeChart } from '../../charts';
import {
  Empty,
  Form,
  Loaded,
  Page,
  Panel,
  Stats,
  useAction,
  useApi,
  useFormat,
  useLevel,
  useVehicles,
} from '../../kit';
import { MapView } from '../../map';
import { DownloadLink } from '../data/file-parts';
import { RepairPanel } from '../data/RepairActions';
import { DriveSummary } from '../helix/Summary';
import { DriveLinks } from './DriveLinks';
import { journey, levelChange, nearestInTime, ratio } from './figures';
import { PURPOSES, purposeLabel } from './purposes';

const CHARTS = [
  { label: 'Speed', field: 'speed', quantity: 'speed' },
  { label: 'Power', field: 'power', quantity: 'power' },
  { label: 'Battery', field: 'battery_level', quantity: 'percent' },
  { label: 'Elevation', field: 'elevation', quantity: 'elevation' },
] as const;

export default function Drive() {
  const { id } = useParams<{ id: string }>();
  const format = useFormat();
  const { nameOf } = useVehicles();
  const query = useApi('drives.get', { drive_id: Number(id) });
  const found = query.data;
  const mayEdit = (useLevel(found?.vehicle_id) ?? 'viewer') !== 'viewer';
  return (
    <Page
      title={found?.ended_at ? journey(found) : 'Drive'}
      subtitle={found && `${nameOf(found.vehicle_id)} · ${format.dateTime(found.started_at)}`}
    >
      <Loaded query={query}>
        {(drive) => (
          <Stack key={drive.id}>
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
                  label: 'Efficiency',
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
            <DriveSummary id={drive.id} />
            <RouteAndCharts drive={drive} />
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

function RouteAndCharts({ drive }: { drive: DriveRecord }) {
  const input = { drive_id: drive.id, points: 1000 };
  const options = { refetchMs: drive.ended_at ? undefined : 10_000 };
  const positions = useApi('drives.positions', input, options);
  const readings = useApi('drives.telemetry', input, options);
  const [index, setIndex] = useState<number | null>(null);
  const routes = useMemo(() => [positions.data ?? []], [positions.data]);
  // The two lists are thinned separately, so they are matched by time and not by index.
  const reading = index === null ? undefined : readings.data?.[index];
  const cursor = reading ? nearestInTime(positions.data ?? [], reading.timestamp) : null;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel
        title="Route"
        actions={
          Boolean(positions.data?.length) && (
            <>
              <DownloadLink path={`/drives/${drive.id}/route?format=gpx`}>GPX</DownloadLink>
              <DownloadLink path={`/drives/${drive.id}/route?format=geojson`}>GeoJSON</DownloadLink>
            </>
          )
        }
      >
        <Loaded query={positions} empty="No positions were recorded for this drive.">
          {() => <MapView label="Route of the drive" height={520} routes={routes} cursor={cursor} />}
        </Loaded>
      </Panel>
      <Panel title="Along the way">
        <Loaded query={readings}>{(rows) => <Charts readings={rows} onCursor={setIndex} />}</Loaded>
      </Panel>
    </SimpleGrid>
  );
}

function Charts({
  readings,
  onCursor,
}: {
  readings: DriveReading[];
  onCursor: (index: number | null) => void;
}) {
  const charts = useMemo(() => {
    const x = readings.map((reading) => reading.timestamp);
    return CHARTS.filter(({ field }) => readings.some((reading) => reading[field] !== null)).map(
      ({ label, field, quantity }) => (
        <TimeChart
          key={field}
          label={label}
          x={x}
          height={140}
          sync="drive"
          onCursor={onCursor}
          series={[{ label, quantity, values: readings.map((reading) => reading[field]) }]}
        />
      ),
    );
  }, [readings, onCursor]);
  return charts.length ? (
    <Stack gap="xs">{charts}</Stack>
  ) : (
    <Empty>No readings were recorded for this drive.</Empty>
  );
}

function LogbookNote({ drive }: { drive: DriveRecord }) {
  return (
    <Panel title="Logbook entry">
      <Text size="sm">{[purposeLabel(drive.purpose), ...drive.tags].join(' · ')}</Text>
      {drive.notes && <Text size="sm">{drive.notes}</Text>}
    </Panel>
  );
}

function LogbookEntry({ drive }: { drive: DriveRecord }) {
  const save = useAction('logbook.update', { success: 'Logbook entry saved' });
  // The form leaves out emptied fields, and only null clears one.
  const cleared = { notes: null, tags: null, purpose: null };
  return (
    <Panel title="Logbook entry">
      <Form
        fields={[
          { name: 'purpose', label: 'Purpose', type: 'select', options: PURPOSES },
          { name: 'tags', label: 'Tags', type: 'tags' },
          { name: 'notes', label: 'Notes', type: 'textarea' },
        ]}
        initial={{ purpose: drive.purpose, tags: drive.tags, notes: drive.notes ?? '' }}
        submitLabel="Save entry"
        onSubmit={(values) => save.mutateAsync({ ...cleared, ...values, drive_id: drive.id })}
      />
    </Panel>
  );
}
