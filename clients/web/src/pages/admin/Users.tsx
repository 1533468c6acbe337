import { Group, NativeSelect, Text } from '@mantine/core';
import type { Me, Role, User } from '@voltrail/client';
import {
  ConfirmButton,
  chosenIn,
  DataTable,
  FormButton,
  Loaded,
  type Options,
  Panel,
  useAction,
  useApi,
  useFormat,
} from '../../kit';

const ROLES: Options<Role> = [
  { value: 'viewer', label: 'Viewer' },
  { value: 'member', label: 'Member' },
  { value: 'admin', label: 'Admin' },
];
const DURATIONS = [5, 15, 60].map((minutes) => ({ value: minutes * 60, label: `${minutes} minutes` }));

export function Users({ me }: { me: Me }) {
  const format = useFormat();
  const users = useApi('users.list');
  const create = useAction('users.create', { success: 'User added' });
  return (
    <Panel
      title="Users"
      actions={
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
      }
    >
      <Text size="sm" c="dimmed" mb="sm">
        Viewers read. Members also change and command vehicles. Admins also manage users and the install.
      </Text>
      <Loaded query={users}>
        {(rows) => (
          <DataTable
            label="Users"
            rows={rows}
            columns={[
              { title: 'Name', cell: (user) => (user.id === me.id ? `${user.subject} (you)` : user.subject) },
              { title: 'Role', cell: (user) => <RolePicker user={user} /> },
              {
                title: 'Last seen',
                wide: true,
                cell: (user) => (user.last_seen_at ? format.ago(user.last_seen_at) : 'Never'),
              },
              {
                title: 'Actions',
                right: true,
                cell: (user) => user.id !== me.id && <UserActions user={user} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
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

function UserActions({ user }: { user: User }) {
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
      <ConfirmButton
        danger
        question={`Remove ${user.subject}? Their vehicles stay, unclaimed. Remove them at the login proxy too, or they come back as a member.`}
        loading={remove.isPending}
        onConfirm={() => remove.mutate({ user_id: user.id })}
      >
        Remove
      </ConfirmButton>
    </Group>
  );
}
