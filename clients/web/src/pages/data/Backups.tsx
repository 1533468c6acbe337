import { Button, FileButton } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Empty, Loaded, messageOf, Page, restRefusal, restUrl, toast, useAction, useApi } from '../../kit';
import { BackupRuns } from './BackupRuns';
import { BackupSchedules } from './BackupSchedules';

export default function Backups() {
  const me = useApi('users.me');
  const isAdmin = me.data?.role === 'admin';
  return (
    <Page
      title="Backups"
      subtitle="A backup is one file with every user's data. Keep a copy away from this server."
      actions={isAdmin && <NewBackup />}
    >
      <Loaded query={me}>
        {() =>
          isAdmin ? (
            <>
              <BackupSchedules />
              <BackupRuns />
            </>
          ) : (
            <Empty>Only admins manage backups. The Export page gives you a copy of your own data.</Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

async function sendBackup(file: File): Promise<void> {
  const response = await fetch(restUrl('/backup/upload'), {
    method: 'POST',
    credentials: 'include',
    headers: { 'content-type': 'application/octet-stream' },
    body: file,
  });
  if (!response.ok) throw restRefusal('upload', response.status, await response.json().catch(() => null));
}

function NewBackup() {
  const queries = useQueryClient();
  const quick = useAction('backups.quick', { success: 'Backup started' });
  const upload = useMutation({
    mutationFn: sendBackup,
    onSuccess() {
      toast('Backup uploaded and verified');
      void queries.invalidateQueries();
    },
    onError: (error) => toast(messageOf(error), 'error'),
  });
  return (
    <>
      {/* The key empties the input, so that the same file can be chosen again. */}
      <FileButton
        key={upload.submittedAt}
        onChange={(file) => file && upload.mutate(file)}
        inputProps={{ 'aria-label': 'Backup file' }}
      >
        {(props) => (
          <Button {...props} variant="default" loading={upload.isPending}>
            Upload a backup
          </Button>
        )}
      </FileButton>
      <Button loading={quick.isPending} onClick={() => quick.mutate({})}>
        Back up now
      </Button>
    </>
  );
}
