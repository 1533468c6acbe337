import { Progress, Text } from '@mantine/core';
import type { ExportJob } from '@voltrail/client';
import {
  ConfirmButton,
  DownloadLink,
  Form,
  PagedTable,
  Panel,
  useAction,
  useFormat,
  VehicleName,
} from '../../kit';
import { canNarrow, describeExport, useExportFields } from './export-fields';
import { fileSize, RowActions, StatusBadge } from './file-parts';

export function ExportJobs() {
  const format = useFormat();
  const fields = useExportFields();
  const create = useAction('exportJobs.create', { success: 'Export started' });
  const remove = useAction('exportJobs.delete', { success: 'Export deleted' });
  return (
    <>
      <Panel title="New export">
        <Form
          fields={[
            ...fields,
            { name: 'start', label: 'First day', type: 'date', when: canNarrow },
            { name: 'end', label: 'Last day', type: 'date', when: canNarrow },
          ]}
          initial={{ type: 'drives', format: 'csv' }}
          columns={3}
          submitLabel="Export"
          onSubmit={(values) => create.mutateAsync(values)}
        />
      </Panel>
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
