import { Alert, Button, List, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { BackupRun, RestoreResult } from '@voltrail/client';
import { useState } from 'react';
import {
  ConfirmButton,
  DataTable,
  DownloadLink,
  Loaded,
  labelIn,
  PagedTable,
  Panel,
  sentence,
  toast,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { fileSize, RowActions, STORAGES, StatusBadge } from './file-parts';

const LONG_CALL_MS = 3_600_000;

export function BackupRuns() {
  const format = useFormat();
  const [restored, setRestored] = useState<RestoreResult>();
  return (
    <Panel title="Runs">
      {restored && restored.kept.length > 0 && (
        <Alert role="status" color="teal" title="Restored">
          <List size="sm" style={{ overflowWrap: 'anywhere' }}>
            {restored.kept.map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      {restored?.warnings.map((warning) => (
        <Alert key={warning} color="yellow" title="Restored, with a warning">
          {warning}
        </Alert>
      ))}
      <PagedTable
        label="Backup runs"
        path="backups.list"
        filter={{}}
        refetchMs={3000}
        empty="No backups yet."
        columns={[
          { title: 'Started', cell: (run) => format.dateTime(run.started_at ?? run.created_at) },
          { title: 'Status', cell: (run) => <Outcome run={run} /> },
          { title: 'Origin', wide: true, cell: (run) => sentence(run.origin) },
          { title: 'Storage', wide: true, cell: (run) => labelIn(STORAGES, run.storage_type) },
          { title: 'Size', wide: true, right: true, cell: (run) => fileSize(run.size_bytes) },
          { title: '', right: true, cell: (run) => <Actions run={run} onRestored={setRestored} /> },
        ]}
      />
    </Panel>
  );
}

function Outcome({ run }: { run: BackupRun }) {
  const format = useFormat();
  return (
    <>
      <StatusBadge status={run.valid === false ? 'damaged' : run.status} />
      <Text size="xs" c="dimmed">
        {run.error ?? (run.valid && `Verified ${format.dateTime(run.verified_at)}`)}
      </Text>
    </>
  );
}

function Actions({ run, onRestored }: { run: BackupRun; onRestored: (result: RestoreResult) => void }) {
  const id = { run_id: run.id };
  const [previewing, preview] = useDisclosure();
  const verify = useAction('backups.verify', { timeoutMs: LONG_CALL_MS });
  const restore = useAction('backups.restore', { success: 'Backup restored', timeoutMs: LONG_CALL_MS });
  const remove = useAction('backups.delete', { success: 'Backup deleted' });
  const check = () =>
    verify.mutate(id, {
      onSuccess: ({ error }) => (error ? toast(error, 'error') : toast('The backup is intact')),
    });
  return (
    <RowActions>
      {run.status === 'completed' && (
        <>
          <Button size="xs" variant="subtle" loading={verify.isPending} onClick={check}>
            Verify
          </Button>
          <Button size="xs" variant="subtle" onClick={preview.open}>
            Preview
          </Button>
          <Modal opened={previewing} onClose={preview.close} title={run.filename}>
            <Preview id={run.id} />
          </Modal>
          <DownloadLink path={`/backup/runs/${run.id}/download`} />
          <ConfirmButton
            danger
            loading={restore.isPending}
            question={`Replace every user's data with ${run.filename}? All that was recorded after that backup is lost. Sign-in, who may see what, the audit log and the backup schedules stay as they are now. Back up first if you may want it again.`}
            onConfirm={() => restore.mutate({ ...id, force: true }, { onSuccess: onRestored })}
          >
            Restore
          </ConfirmButton>
        </>
      )}
      {run.status !== 'running' && (
        <ConfirmButton
          danger
          question={`Delete ${run.filename} for good?`}
          onConfirm={() => remove.mutate(id)}
        >
          Delete
        </ConfirmButton>
      )}
    </RowActions>
  );
}

function Preview({ id }: { id: number }) {
  const format = useFormat();
  return (
    <Loaded query={useApi('backups.preview', { run_id: id })}>
      {(backup) => (
        <Stack gap="xs">
          <Text size="sm">
            Made {format.dateTime(backup.created_at)} by Voltrail {backup.voltrail_version}
          </Text>
          <DataTable
            label="Tables in the backup"
            rows={backup.tables}
            columns={[
              { title: 'Table', cell: (table) => table.name },
              { title: 'Rows', right: true, cell: (table) => table.rows.toLocaleString() },
            ]}
          />
        </Stack>
      )}
    </Loaded>
  );
}
