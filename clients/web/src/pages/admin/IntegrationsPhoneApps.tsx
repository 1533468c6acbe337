import { Alert, Anchor, Button, Stack, Switch, Text } from '@mantine/core';
import type { Me, TeslamateApi } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Loaded, Panel, ToPaste, useAction, useApi } from '../../kit';
import { EnableSignIn } from '../sign-in/EnableSignIn';
import { ShownOnce } from './ShownOnce';

const THIS_COMPUTER = ['localhost', '127.0.0.1', '[::1]'];

export function PhoneApps({ me }: { me: Me }): ReactNode {
  return (
    <Panel title="TeslaMate's phone apps">
      <Text size="sm">
        Apps made for TeslaMate, such as MateDroid, can show your cars, drives and charges.
      </Text>
      <Loaded query={useApi('teslamateApi.get')}>
        {(state) => (
          <Stack maw={560}>
            {state.needs_sign_in && <SignInFirst />}
            <AppsSwitch state={state} isAdmin={me.role === 'admin'} />
            {state.enabled && <Address url={state.url} />}
            {state.enabled && !state.needs_sign_in && me.impersonated_by === null && <Key />}
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}

function SignInFirst(): ReactNode {
  return (
    <>
      <Alert color="yellow" title="First, turn on sign-in">
        A phone has to reach this server, and without sign-in whoever reaches it can see and command every
        car. Choose a name and a password. You will be the admin, and can then make a key for the app.
      </Alert>
      <EnableSignIn />
    </>
  );
}

function whyFixed(state: TeslamateApi, isAdmin: boolean): string | undefined {
  if (state.from_environment) return 'TESLAMATE_API_ENABLED decides this where the server is started.';
  if (!isAdmin) return 'Only an admin can change this.';
  return state.needs_sign_in && !state.enabled ? 'Turn on sign-in first.' : undefined;
}

function AppsSwitch({ state, isAdmin }: { state: TeslamateApi; isAdmin: boolean }): ReactNode {
  const update = useAction('teslamateApi.update');
  const fixed = whyFixed(state, isAdmin);
  return (
    <Stack gap={4}>
      <Switch
        label="Let phone apps connect"
        checked={state.enabled}
        disabled={fixed !== undefined}
        onChange={(event) => update.mutate({ enabled: event.target.checked })}
      />
      {fixed && (
        <Text size="xs" c="dimmed">
          {fixed}
        </Text>
      )}
    </Stack>
  );
}

function Address({ url }: { url: string }): ReactNode {
  const address = new URL(url, location.origin);
  const hint = THIS_COMPUTER.includes(address.hostname)
    ? `In place of ${address.hostname}, type the name or address at which your phone reaches this server.`
    : undefined;
  return <ToPaste label="Address to type into the app" value={address.href} hint={hint} />;
}

function Key(): ReactNode {
  const create = useAction('apiKeys.create');
  if (create.data) {
    return (
      <ShownOnce
        title="The app's token"
        secret={create.data.key}
        advice="Paste it into the app."
        onDone={create.reset}
      />
    );
  }
  return (
    <Stack gap="xs" align="flex-start">
      <Text size="sm">
        The app also needs a key, as its token or password. This one only reads. To revoke it, or to make one
        that can command, go to{' '}
        <Anchor component={Link} href="/access?tab=keys" underline="always" inherit>
          API keys
        </Anchor>
        .
      </Text>
      <Button
        loading={create.isPending}
        onClick={() => create.mutate({ name: 'Phone app', scopes: ['read'] })}
      >
        Make a key
      </Button>
    </Stack>
  );
}
