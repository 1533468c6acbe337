import { Group, Progress, Text } from '@mantine/core';
import type { ExportJob } from '@voltrail/client';
import {
  ConfirmButton,
  DownloadLink,
  Form,
  PagedTable,
  Panel,
  useAction,
  useFilters,
  useFormat,
  VehicleName,
  withQuery,
} from '../../kit';
import { canNarrow, describeExport, EXPORT_FIELDS } from './export-fields';
import { fileSize, RowActions, StatusBadge } from './file-parts';

export function ExportJobs() {
  const format = useFormat();
  const create = useAction('exportJobs.create', { success: 'Export started' });
  const remove = useAction('exportJobs.delete', { success: 'Export deleted' });
  return (
    <>
      <Panel title="New export">
        <Form
          fields={[
            ...EXPORT_FIELDS,
            { name: 'start', label: 'First day', type: 'date', when: canNarrow },
            { name: 'end', label: 'Last day', type: 'date', when: canNarrow },
          ]}
          initial={{ type: 'drives', format: 'csv' }}
          columns={3}
          submitLabel="Export"
          onSubmit={(values) => create.mutateAsync(values)}
        />
      </Panel>
      <Routes />
      <Panel title="Your exports">
        <PagedTable
          label="Exports"
          path="exportJobs.list"
          filter={{}}
          refetchMs={2000}
          empty="No exports yet."
          columns={[
            { title: 'Export', cell: describeExport },
            {
              title: 'Vehicles',
              wide: true,
              cell: ({ vehicle_ids: ids }) => (ids.length === 1 ? <VehicleName id={ids[0]} /> : ids.length),
            },
            { title: 'Started', wide: true, cell: (job) => format.dateTime(job.created_at) },
            { title: 'Status', cell: (job) => <JobStatus job={job} /> },
            { title: 'Kept until', wide: true, cell: (job) => format.date(job.expires_at) },
            { title: 'Size', wide: true, right: true, cell: (job) => fileSize(job.size_bytes) },
            {
              title: '',
              right: true,
              cell: (job) => (
                <RowActions>
                  {job.status === 'completed' && <DownloadLink path={`/export/jobs/${job.id}/download`} />}
                  <ConfirmButton
                    danger
                    question="Delete this export and its file?"
                    onConfirm={() => remove.mutate({ job_id: job.id })}
                  >
                    Delete
                  </ConfirmButton>
                </RowActions>
              ),
            },
          ]}
        />
      </Panel>
    </>
  );
}

function Routes() {
  const { vehicleId, period, bar } = useFilters({ needsVehicle: true });
  if (vehicleId === undefined) return null;
  const path = (format: string) => withQuery(`/vehicles/${vehicleId}/route`, { format, ...period });
  return (
    <Panel title="Routes of one car, for a map">
      <Group gap="xs">
        {bar}
        <DownloadLink size="sm" variant="default" path={path('gpx')}>
          GPX
        </DownloadLink>
        <DownloadLink size="sm" variant="default" path={path('geojson')}>
          GeoJSON
        </DownloadLink>
      </Group>
    </Panel>
  );
}

function JobStatus({ job }: { job: ExportJob }) {
  if (job.status === 'running')
    return <Progress aria-label="Progress" miw={80} animated value={job.progress * 100} />;
  return (
    <>
      <StatusBadge status={job.status} />
      <Text size="xs" c="dimmed">
        {job.error}
      </Text>
    </>
  );
}
