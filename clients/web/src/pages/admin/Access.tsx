import { Alert, Button, Stack, Text } from '@mantine/core';
import type { Me } from '@voltrail/client';
import { Loaded, Page, Panel, Sections, useAction, useApi, useFormat } from '../../kit';
import { EnableSignIn } from '../sign-in/EnableSignIn';
import { ApiKeys } from './ApiKeys';
import { AuditLog } from './AuditLog';
import { Totp } from './Totp';
import { Users } from './Users';
import { Webhooks } from './Webhooks';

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
    { value: 'webhooks', label: 'Webhooks', content: <Webhooks mayChange={me.role !== 'viewer'} /> },
    // With sign-in here, they are on the account's page.
    ...(me.mode === 'login' ? [] : [{ value: 'totp', label: 'Two-factor', content: <Totp /> }]),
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
    <Stack>
      <Panel title="Sign-in is off">
        <Stack maw={520}>
          <Text>
            Whoever reaches this server can see and command every car. With sign-in on, you can invite others,
            share cars, make API keys and read the audit log.
          </Text>
          <Text>Choose a name and a password. You will be the admin, and keep all that is stored now.</Text>
          <EnableSignIn />
        </Stack>
      </Panel>
      <Webhooks mayChange />
    </Stack>
  );
}
