import { Button, CopyButton, Group, Stack, Text, TextInput } from '@mantine/core';
import type { Drive } from '@voltrail/client';
import { ConfirmButton, DataTable, FormButton, Loaded, Panel, useAction, useApi, useFormat } from '../../kit';

export function DriveLinks({ drive }: { drive: Drive }) {
  const format = useFormat();
  const links = useApi('driveLinks.list', { drive_id: drive.id });
  const create = useAction('driveLinks.create');
  const revoke = useAction('driveLinks.revokeById', { success: 'Link revoked' });
  const fresh = links.data?.some((link) => link.id === create.data?.id) ? create.data : undefined;
  return (
    <Panel
      title="Share links"
      actions={
        drive.ended_at && (
          <FormButton
            label="Create link"
            fields={[
              {
                name: 'expires_in_days',
                label: 'Days until it expires',
                type: 'number',
                required: true,
                integer: true,
                min: 1,
                max: 365,
              },
            ]}
            initial={{ expires_in_days: 30 }}
            submitLabel="Create link"
            onSubmit={(values) => create.mutateAsync({ ...values, drive_id: drive.id })}
          />
        )
      }
    >
      <Stack>
        <Text size="sm" c="dimmed">
          Anyone with a link sees this drive without logging in. Both ends of the route, place names, notes
          and the time of day are hidden.
        </Text>
        {fresh && <NewLink url={`${window.location.origin}/shared/${encodeURIComponent(fresh.token)}`} />}
        <Loaded
          query={links}
          empty={drive.ended_at ? 'This drive is not shared.' : 'A drive can be shared once it has ended.'}
        >
          {(rows) => (
            <DataTable
              label="Share links"
              rows={rows}
              columns={[
                { title: 'Created', cell: (link) => format.dateTime(link.created_at) },
                { title: 'Expires', cell: (link) => format.date(link.expires_at) },
                {
                  title: 'Action',
                  right: true,
                  cell: (link) => (
                    <ConfirmButton
                      danger
                      question="Revoke this link? It stops working at once."
                      onConfirm={() => revoke.mutate({ drive_id: drive.id, share_id: link.id })}
                    >
                      Revoke
                    </ConfirmButton>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Stack>
    </Panel>
  );
}

function NewLink({ url }: { url: string }) {
  return (
    <Group align="flex-end">
      <TextInput
        flex={1}
        readOnly
        label="New link"
        description="Copy it now: it is shown only once."
        value={url}
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton value={url}>
        {({ copied, copy }) => <Button onClick={copy}>{copied ? 'Copied' : 'Copy'}</Button>}
      </CopyButton>
    </Group>
  );
}
