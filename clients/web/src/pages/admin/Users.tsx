import { Group, NativeSelect, Text } from '@mantine/core';
import type { Me, User } from '@voltrail/client';
import { useState } from 'react';
import {
  ConfirmButton,
  chosenIn,
  DataTable,
  FormButton,
  Loaded,
  Panel,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { Invitations, InviteButton } from './Invitations';
import { LinkToSend, type Sendable } from './LinkToSend';
import { ROLES } from './roles';

const DURATIONS = [5, 15, 60].map((minutes) => ({ value: minutes * 60, label: `${minutes} minutes` }));

export function Users({ me }: { me: Me }) {
  const format = useFormat();
  const users = useApi('users.list');
  const [link, setLink] = useState<Sendable | null>(null);
  const signsInHere = me.mode === 'login';
  return (
    <>
      {link && <LinkToSend link={link} onDone={() => setLink(null)} />}
      <Panel title="Users" actions={signsInHere ? <InviteButton onLink={setLink} /> : <AddButton />}>
        <Text size="sm" c="dimmed" mb="sm">
          Viewers read. Members also change and command vehicles. Admins also manage users and the install.
        </Text>
        <Loaded query={users}>
          {(rows) => (
            <DataTable
              label="Users"
              rows={rows}
              columns={[
                {
                  title: 'Name',
                  cell: (user) => (
                    <>
                      {user.subject}
                      {user.id === me.id && ' (you)'}
                      {!user.last_seen_at && (
                        <Text size="xs" c="dimmed">
                          Has never signed in
                        </Text>
                      )}
                    </>
                  ),
                },
                { title: 'Role', cell: (user) => <RolePicker user={user} /> },
                {
                  title: 'Last seen',
                  wide: true,
                  cell: (user) => (user.last_seen_at ? format.ago(user.last_seen_at) : 'Never'),
                },
                {
                  title: 'Actions',
                  right: true,
                  cell: (user) =>
                    user.id !== me.id && (
                      <UserActions user={user} signsInHere={signsInHere} onLink={setLink} />
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
      {signsInHere && <Invitations />}
    </>
  );
}

function AddButton() {
  const create = useAction('users.create', { success: 'User added', quiet: true });
  return (
    <FormButton
      label="Add user"
      fields={[
        {
          name: 'subject',
          label: 'Name',
          type: 'text',
          required: true,
          hint: 'As the login proxy sends it',
        },
        { name: 'role', label: 'Role', type: 'select', required: true, options: ROLES },
      ]}
      initial={{ role: 'member' }}
      submitLabel="Add user"
      onSubmit={(values) => create.mutateAsync({ ...values, only_new: true })}
    />
  );
}

function RolePicker({ user }: { user: User }) {
  const setRole = useAction('users.setRole', { success: 'Role changed' });
  return (
    <NativeSelect
      aria-label={`Role of ${user.subject}`}
      size="xs"
      w={100}
      data={ROLES}
      value={user.role}
      disabled={setRole.isPending}
      onChange={(event) => {
        const role = chosenIn(ROLES, event.currentTarget.value);
        if (role) setRole.mutate({ user_id: user.id, role });
      }}
    />
  );
}

type ActionProps = { user: User; signsInHere: boolean; onLink(link: Sendable): void };

function UserActions({ user, signsInHere, onLink }: ActionProps) {
  const reset = useAction('invitations.reset');
  const impersonate = useAction('impersonation.start', { success: `Acting as ${user.subject}` });
  const remove = useAction('users.delete', { success: 'User removed' });
  return (
    <Group gap="xs" justify="flex-end">
      <FormButton
        subtle
        label="Impersonate"
        title={`Act as ${user.subject}`}
        fields={[
          { name: 'duration_s', label: 'Duration', type: 'select', required: true, options: DURATIONS },
          { name: 'reason', label: 'Reason', type: 'text', hint: 'For the audit log' },
        ]}
        initial={{ duration_s: 900 }}
        submitLabel="Start"
        onSubmit={(values) => impersonate.mutateAsync({ ...values, user_id: user.id })}
      />
      {signsInHere && (
        <ConfirmButton
          question={`Reset the account of ${user.subject}? Their password, passkeys and two-factor codes stop working at once, and their devices are signed out. You get a link with which they choose a new password.`}
          loading={reset.isPending}
          onConfirm={() =>
            reset.mutate(
              { user_id: user.id },
              { onSuccess: (link) => onLink({ ...link, title: `Reset link for ${user.subject}` }) },
            )
          }
        >
          Reset
        </ConfirmButton>
      )}
      <ConfirmButton
        danger
        question={`Remove ${user.subject}? Their vehicles stay, unclaimed.${signsInHere ? '' : ' Remove them at the login proxy too, or they come back as a member.'}`}
        loading={remove.isPending}
        onConfirm={() => remove.mutate({ user_id: user.id })}
      >
        Remove
      </ConfirmButton>
    </Group>
  );
}
