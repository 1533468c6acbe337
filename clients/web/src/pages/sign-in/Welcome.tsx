import { Alert, Button, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type Output, VoltrailError } from '@voltrail/client';
import { useEffect, useState } from 'react';
import { Link } from 'wouter';
import { api, Form, Loaded, recordOf, textOf } from '../../kit';
import { Doorway } from './Doorway';
import { explainWait, NAME, NEW_PASSWORD } from './fields';
import { ProviderButton } from './ProviderButton';

type Purpose = Output<'signIn.link'>;

const TITLES: Record<Purpose['kind'], string> = {
  first_admin: 'Welcome to Voltrail',
  invitation: 'You are invited',
  reset: 'Choose a new password',
};

/** Moves the token out of the address bar, to where a reload still finds it. */
function useToken(): string {
  const [token] = useState(
    () => new URLSearchParams(location.search).get('token') ?? textOf(recordOf(history.state).token) ?? '',
  );
  useEffect(() => history.replaceState({ token }, '', location.pathname), [token]);
  return token;
}

export default function Welcome() {
  const token = useToken();
  const link = useQuery({
    queryKey: ['signIn.link'],
    queryFn: () => api.signIn.link({ token }),
    enabled: token !== '',
    staleTime: Number.POSITIVE_INFINITY,
  });
  const status = link.error instanceof VoltrailError ? link.error.status : 0;
  if (!token || (status >= 400 && status < 500 && status !== 429)) return <DeadLink />;
  return (
    <Doorway title={link.data ? TITLES[link.data.kind] : 'Welcome'}>
      <Loaded query={link}>{(found) => <Accept token={token} link={found} />}</Loaded>
    </Doorway>
  );
}

function DeadLink() {
  return (
    <Doorway title="This link does not work">
      <Alert color="yellow">
        <Text>
          It was used already, has expired or was cut short. Ask whoever sent it for a new one. If nobody has
          an account yet, restart Voltrail and it prints a new link.
        </Text>
      </Alert>
      <Button component={Link} href="/sign-in">
        Go to sign-in
      </Button>
    </Doorway>
  );
}

function Accept({ token, link: { kind, subject, suggested_subject } }: { token: string; link: Purpose }) {
  const first = kind === 'first_admin';
  const enter = () => location.replace(first ? '/setup' : '/');
  const intro = {
    first_admin: 'Choose a name and a password. You will be the admin, and keep all that is stored here.',
    invitation: subject
      ? 'Choose a password, and you are in.'
      : 'Choose a name and a password, and you are in.',
    reset: 'Your account was reset. Once you are in, set up your passkeys and two-factor codes again.',
  }[kind];
  return (
    <>
      <Text>{intro}</Text>
      <Form
        // A name that is settled is still shown, so that a password manager saves it.
        fields={[{ ...NAME, readOnly: subject !== null }, NEW_PASSWORD]}
        initial={{ subject: subject ?? suggested_subject }}
        submitLabel={kind === 'reset' ? 'Save and sign in' : 'Create account'}
        onSubmit={(values) =>
          (first ? api.signIn.firstAdmin : api.signIn.accept)({ ...values, token }).then(enter, explainWait)
        }
      />
      {kind === 'invitation' && <ProviderButton next="/" invitation={{ token, subject }} />}
    </>
  );
}
