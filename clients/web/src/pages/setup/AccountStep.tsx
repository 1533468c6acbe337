import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../../kit';
import { Disconnect } from '../fleet/TeslaAccount';
import { FoundCars } from './FoundCars';
import { Note, type StepProps } from './parts';
import { TokenButton } from './RelayStep';

function SignIn({ again }: { again: boolean }): ReactNode {
  const login = useAction('auth.login');
  return (
    <Group>
      <Button
        variant={again ? 'default' : 'filled'}
        loading={login.isPending}
        onClick={() => login.mutate({}, { onSuccess: ({ url }) => location.assign(url) })}
      >
        {again ? 'Sign in with Tesla again' : 'Sign in with Tesla'}
      </Button>
    </Group>
  );
}

export function AccountStep({ status, chores }: StepProps): ReactNode {
  const { authenticated, state, missing_scopes } = status.link;
  const isWhole = authenticated && missing_scopes.length === 0;
  return (
    <>
      {state === 'not_configured' && (
        <Note color="orange">
          An admin has to set up this server's Tesla application before you can sign in.
        </Note>
      )}
      {state === 'link_again' && <Note color="orange">Tesla has ended the link. Sign in once more.</Note>}
      {state === 'not_linked' && (
        <Text size="sm">
          You sign in on Tesla's own page, so Voltrail never sees your password. Tick every box there. You
          then come back here, and your cars are brought in.
        </Text>
      )}
      {authenticated && !isWhole && (
        <Note color="orange">Some permissions were left out. Sign in once more, and tick every box.</Note>
      )}
      {authenticated && <FoundCars status={status} chores={chores} />}
      {state !== 'not_configured' && <SignIn again={isWhole} />}
      {!authenticated && !status.install && (
        <Group gap="xs">
          <Text size="sm">Do you use Teslemetry or Tessie?</Text>
          <TokenButton subtle relay={null} />
        </Group>
      )}
      <Disconnect />
    </>
  );
}
