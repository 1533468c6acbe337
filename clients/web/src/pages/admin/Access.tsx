import { Alert, Button, Code, List, Stack, Text } from '@mantine/core';
import type { Me } from '@voltrail/client';
import { Loaded, Page, Panel, Sections, useAction, useApi, useFormat } from '../../kit';
import { ApiKeys } from './ApiKeys';
import { AuditLog } from './AuditLog';
import { Totp } from './Totp';
import { Users } from './Users';

export default function Access() {
  const me = useApi('users.me');
  return (
    <Page
      title="Access"
      subtitle={me.data?.subject ? `Signed in as ${me.data.subject} (${me.data.role})` : undefined}
    >
      <Loaded query={me}>{(user) => (user.mode === 'open' ? <OpenMode /> : <SignedIn me={user} />)}</Loaded>
    </Page>
  );
}

function SignedIn({ me }: { me: Me }) {
  const impersonating = me.impersonated_by !== null;
  const users = [{ value: 'users', label: 'Users', content: <Users me={me} /> }];
  const credentials = [
    { value: 'keys', label: 'API keys', content: <ApiKeys role={me.role} /> },
    { value: 'totp', label: 'Two-factor', content: <Totp /> },
  ];
  return (
    <Stack>
      {impersonating && <Impersonating me={me} />}
      <Sections
        tabs={[
          ...(me.role === 'admin' ? users : []),
          ...(impersonating ? [] : credentials),
          { value: 'audit', label: 'Audit log', content: <AuditLog everyone={me.role === 'admin'} /> },
        ]}
      />
    </Stack>
  );
}

function Impersonating({ me }: { me: Me }) {
  const format = useFormat();
  const expiresAt = useApi('impersonation.status').data?.expires_at;
  const end = useAction('impersonation.end', { success: 'Impersonation ended' });
  return (
    <Alert color="yellow" title={`${me.impersonated_by} is acting as ${me.subject}`}>
      <Stack align="flex-start" gap="xs">
        <Text size="sm">
          Commands, credentials and shares are refused
          {expiresAt && ` until it ends at ${format.time(expiresAt)}`}.
        </Text>
        <Button loading={end.isPending} onClick={() => end.mutate({})}>
          End impersonation
        </Button>
      </Stack>
    </Alert>
  );
}

function OpenMode() {
  return (
    <Panel title="Logins are off">
      <Stack>
        <Text>
          Whoever reaches this server can see and command every vehicle. Users, API keys, two-factor codes and
          the audit log need logins. To turn them on:
        </Text>
        <List type="ordered" spacing="sm">
          <List.Item>
            Put a login proxy, such as Authelia or oauth2-proxy, in front of the server. See{' '}
            <Code>docs/operators/security.md</Code>.
          </List.Item>
          <List.Item>
            Set <Code>FORWARD_AUTH_HEADER</Code> to the header in which it names the user, and{' '}
            <Code>ADMIN_USERS</Code> to your own name.
          </List.Item>
          <List.Item>
            Unless the proxy connects over loopback, add its address to <Code>TRUSTED_PROXIES</Code>.
          </List.Item>
          <List.Item>Restart. The first admin inherits all that is stored now.</List.Item>
        </List>
        <Code block>{'FORWARD_AUTH_HEADER=X-Forwarded-User\nADMIN_USERS=you@example.com'}</Code>
      </Stack>
    </Panel>
  );
}
