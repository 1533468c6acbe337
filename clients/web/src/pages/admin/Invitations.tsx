import { Text } from '@mantine/core';
import { ConfirmButton, DataTable, FormButton, Panel, useAction, useApi, useFormat } from '../../kit';
import type { Sendable } from './LinkToSend';
import { ROLES } from './roles';

export function InviteButton({ onLink }: { onLink(link: Sendable): void }) {
  const invite = useAction('invitations.create', { quiet: true });
  return (
    <FormButton
      label="Invite someone"
      fields={[
        { name: 'subject', label: 'Name', type: 'text', hint: 'Leave it empty to let them choose' },
        { name: 'role', label: 'Role', type: 'select', required: true, options: ROLES },
      ]}
      initial={{ role: 'member' }}
      submitLabel="Make the link"
      onSubmit={async (values) =>
        onLink({
          ...(await invite.mutateAsync(values)),
          title: `Invitation for ${values.subject ?? 'one person'}`,
        })
      }
    />
  );
}

/** Shows nothing while no link is waiting to be used. */
export function Invitations() {
  const format = useFormat();
  const invitations = useApi('invitations.list').data;
  const revoke = useAction('invitations.revoke', { success: 'The link no longer works' });
  if (!invitations?.length) return null;
  return (
    <Panel title="Links not yet used">
      <DataTable
        label="Links not yet used"
        rows={invitations}
        columns={[
          {
            title: 'For',
            cell: ({ subject, kind, role }) => (
              <>
                {subject ?? 'Whoever has the link'}
                <Text size="xs" c="dimmed">
                  {kind === 'reset' ? 'Account reset' : `Invited${role ? ` as ${role}` : ''}`}
                </Text>
              </>
            ),
          },
          { title: 'Works until', cell: ({ expires_at }) => format.dateTime(expires_at) },
          {
            title: 'Actions',
            right: true,
            cell: ({ id }) => (
              <ConfirmButton
                danger
                question="The link will stop working."
                onConfirm={() => revoke.mutate({ invitation_id: id })}
              >
                Revoke
              </ConfirmButton>
            ),
          },
        ]}
      />
    </Panel>
  );
}
