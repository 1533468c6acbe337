import { Alert, Button, SimpleGrid } from '@mantine/core';
import { useState } from 'react';
import { Form, Page, Panel, useAction, useApi, useMe, useSignOut } from '../../kit';
import { Totp } from '../admin/Totp';
import { Devices } from './Devices';
import { explainWait, NAME, NEW_PASSWORD } from './fields';
import { PasskeyPanel } from './PasskeyPanel';
import { ProviderPanel } from './ProviderPanel';

export default function Account() {
  const me = useMe();
  const { signOut, signingOut } = useSignOut();
  return (
    <Page
      title="Your account"
      subtitle={me && `Signed in as ${me.subject} (${me.role})`}
      actions={
        <Button variant="default" loading={signingOut} onClick={signOut}>
          Sign out
        </Button>
      }
    >
      {me?.impersonated_by ? (
        <Alert color="yellow">Only {me.subject} can see and change how they sign in.</Alert>
      ) : (
        <>
          <Devices />
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Password subject={me?.subject} />
            <Totp />
            <PasskeyPanel />
            <ProviderPanel />
          </SimpleGrid>
        </>
      )}
    </Page>
  );
}

function Password({ subject }: { subject: string | null | undefined }) {
  const change = useAction('signIn.changePassword', {
    success: 'Password changed. Your other devices are signed out',
    quiet: true,
  });
  const hasOne = useApi('signIn.password').data?.has_password ?? true;
  const [changes, setChanges] = useState(0);
  return (
    <Panel title="Password">
      <Form
        // Empties the form after a change.
        key={changes}
        fields={[
          { ...NAME, readOnly: true },
          {
            name: 'current_password',
            label: 'Current password',
            type: 'password',
            autoComplete: 'current-password',
            required: true,
            when: () => hasOne,
          },
          { ...NEW_PASSWORD, label: 'New password' },
        ]}
        initial={{ subject }}
        submitLabel={hasOne ? 'Change password' : 'Set a password'}
        onSubmit={({ current_password, password }) =>
          change.mutateAsync({ current_password, password }).then(() => setChanges(changes + 1), explainWait)
        }
      />
    </Panel>
  );
}
