import { Alert, Code, Text } from '@mantine/core';
import { VoltrailError } from '@voltrail/client';
import { useState } from 'react';
import { Redirect } from 'wouter';
import { api, Form, Loaded, useApi, useParam } from '../../kit';
import { Doorway } from './Doorway';
import { codeOf, explainWait, NAME } from './fields';
import { PasskeyButton } from './PasskeyButton';
import { ProviderButton } from './ProviderButton';

/** The page that was wanted. A link from elsewhere must not lead on to another site. */
function pageOf(next: string): string {
  const link = document.createElement('a');
  link.href = next;
  const ours = link.origin === location.origin && !/^\/(\/|sign-in|api\/)/.test(link.pathname);
  return ours ? link.pathname + link.search + link.hash : '/';
}

export default function SignIn() {
  const options = useApi('signIn.options');
  const next = pageOf(useParam('next', '/')[0]);
  return (
    <Doorway title="Sign in">
      <Loaded query={options}>
        {({ mode, needs_first_admin }) => {
          if (mode !== 'login') return <Redirect to={next} replace />;
          return (
            <>
              {needs_first_admin && <NoAdminYet />}
              <Ways next={next} />
            </>
          );
        }}
      </Loaded>
    </Doorway>
  );
}

function NoAdminYet() {
  return (
    <Alert color="blue" title="There is no admin yet">
      <Text>
        When Voltrail started, it printed a link that makes the first admin. Open that link. It is in the
        window where you started Voltrail, or in the container's log:{' '}
        <Code style={{ whiteSpace: 'nowrap' }}>docker compose logs</Code>
      </Text>
    </Alert>
  );
}

function Ways({ next }: { next: string }) {
  // Loads the app afresh, so that it keeps nothing of the user before.
  const enter = () => location.replace(next);
  return (
    <>
      <PasswordForm onDone={enter} />
      <ProviderButton next={next} />
      <PasskeyButton onDone={enter} />
      <Text size="sm" c="dimmed">
        Forgot your password? An admin can give you a link to choose a new one. If you are the only admin, run{' '}
        <Code style={{ whiteSpace: 'nowrap' }}>voltrail user reset NAME</Code> on the server.
      </Text>
    </>
  );
}

function PasswordForm({ onDone }: { onDone(): void }) {
  const [needsCode, setNeedsCode] = useState(false);

  function refused(error: unknown): void {
    const code = codeOf(error);
    if (code === 'TOTP_REQUIRED') setNeedsCode(true);
    else if (code?.startsWith('TOTP') && error instanceof VoltrailError && error.status !== 429)
      throw new Error('That code is wrong, or was used already. Try the next one.');
    else if (error instanceof VoltrailError && error.status === 401)
      throw new Error('The name or the password is wrong.');
    else explainWait(error);
  }

  return (
    <Form
      fields={[
        NAME,
        {
          name: 'password',
          label: 'Password',
          type: 'password',
          required: true,
          autoComplete: 'current-password',
        },
        {
          name: 'code',
          label: 'Two-factor code',
          type: 'text',
          required: true,
          autoComplete: 'one-time-code',
          hint: 'From your authenticator app, or a backup code',
          when: () => needsCode,
        },
      ]}
      submitLabel="Sign in"
      onSubmit={({ code, ...credentials }) =>
        api.signIn.withPassword({ ...credentials, code: code?.replaceAll(' ', '') }).then(onDone, refused)
      }
    />
  );
}
