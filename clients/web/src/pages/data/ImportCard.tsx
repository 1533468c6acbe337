import { Alert, Badge, Button, Progress, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Output } from '@voltrail/client';
import { ConfirmButton, FormButton, Panel, useAction, useFormat } from '../../kit';
import { StatusBadge } from './file-parts';
import { ImportReport, RefusedRows } from './ImportReport';
import { fileFields } from './import-form';
import { LOGGERS } from './import-loggers';

type Job = Output<'imports.get'>;

export function isBusy({ status }: Job): boolean {
  return status === 'pending' || status === 'running' || status === 'undoing';
}

function Actions({ job }: { job: Job }) {
  const start = useAction('imports.start', { success: 'Import started' });
  const undo = useAction('imports.undo', { success: 'Import undone', timeoutMs: 600_000 });
  const failed = job.status === 'failed';
  const earlier = job.conflicts
    .map(({ import_id, timezone }) => `import ${import_id} (${timezone})`)
    .join(' and ');
  return (
    <>
      {job.can_start && earlier && (
        <ConfirmButton
          danger
          question={`Undo all of ${earlier}, with your notes on its drives, and import ${job.name} in ${job.options.timezone} instead?`}
          loading={start.isPending}
          onConfirm={() => start.mutate({ import_id: job.id, replace: true })}
        >
          Replace earlier import
        </ConfirmButton>
      )}
      {job.can_start && (
        <FormButton
          subtle
          label={failed ? 'Try again' : 'Import for real'}
          fields={fileFields(job.options)}
          initial={{ ...job.options, dry_run: failed && job.dry_run }}
          submitLabel="Start"
          onSubmit={(values) => start.mutateAsync({ ...values, import_id: job.id })}
        />
      )}
      {!job.dry_run &&
        (job.status === 'completed' || (failed && job.accepted + (job.duplicates ?? 0) > 0)) && (
          <ConfirmButton
            danger
            question={`Remove everything that ${job.name} added? What another import holds or the car sent stays.`}
            loading={undo.isPending}
            onConfirm={() => undo.mutate({ import_id: job.id })}
          >
            Undo
          </ConfirmButton>
        )}
    </>
  );
}

export function ImportCard({ job, startsOpen }: { job: Job; startsOpen: boolean }) {
  const format = useFormat();
  const [opened, { toggle }] = useDisclosure(startsOpen);
  const hasDetails = !isBusy(job) && job.status !== 'undone' && (job.report !== null || job.refused > 0);
  const logger = LOGGERS[job.format ?? ''];
  const facts = [
    `Import ${job.id}`,
    format.dateTime(job.started_at),
    logger?.title ?? job.format,
    logger?.needsZone ? job.options.timezone : null,
    `${format.count(job.rows_taken, 'row')} taken`,
    `${format.number(job.refused)} refused`,
    `${format.number(job.accepted)} ${job.dry_run ? 'signals read' : 'new signals'}`,
    job.duplicates ? `${format.number(job.duplicates)} already there` : null,
  ];
  return (
    <Panel
      title={<span style={{ overflowWrap: 'anywhere' }}>{job.name}</span>}
      actions={
        <>
          {job.dry_run && <Badge variant="light">Dry run</Badge>}
          <StatusBadge status={job.status} />
          {hasDetails && (
            <Button variant="subtle" size="xs" aria-expanded={opened} onClick={toggle}>
              Details
            </Button>
          )}
          <Actions job={job} />
        </>
      }
    >
      <Text size="sm" c="dimmed">
        {facts.filter(Boolean).join(' · ')}
      </Text>
      {job.status === 'running' && (
        <div>
          <Progress aria-label={`Progress of ${job.name}`} value={job.progress * 100} />
          <Text size="sm">
            {format.percent(job.progress * 100)}
            {job.seconds_left !== null && `, about ${format.duration(job.seconds_left)} left`}
          </Text>
        </div>
      )}
      {job.error && <Alert color="red">{job.error}</Alert>}
      {hasDetails && opened && job.report && <ImportReport report={job.report} dryRun={job.dry_run} />}
      {hasDetails && opened && job.refused > 0 && <RefusedRows importId={job.id} />}
    </Panel>
  );
}
