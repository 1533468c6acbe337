import { Group, Text } from '@mantine/core';
import type { LinkStatus, Relay } from '@voltrail/client';
import type { ReactNode } from 'react';
import { type Fields, FormButton, optionsOf, useAction } from '../../kit';
import { Disconnect, RELAYS } from '../fleet/TeslaAccount';
import { FoundCars } from './FoundCars';
import { Note, Outside, type StepProps } from './parts';

const FIELDS = [
  {
    name: 'relay',
    label: 'Service',
    type: 'select',
    required: true,
    options: optionsOf(RELAYS),
  },
  {
    name: 'token',
    label: 'Access token',
    type: 'password',
    required: true,
    hint: 'From your account there. It is never shown again',
  },
] as const satisfies Fields;

export function RelayState({ link }: { link: LinkStatus }): ReactNode {
  const { relay, authenticated, missing_scopes, relay_stream: stream } = link;
  if (!relay) return null;
  const name = RELAYS[relay];
  if (!authenticated) return <Note color="orange">{name} no longer accepts the token. Enter a new one.</Note>;
  if (missing_scopes.length > 0)
    return (
      <Note color="orange">
        Allow {name} your cars' data, location, commands and charging. Then enter the token again.
      </Note>
    );
  const live = stream?.state === 'connected' ? 'Live data is connected.' : 'Live data is reconnecting.';
  return (
    <Note color={stream?.problem ? 'orange' : 'teal'}>
      Linked through {name}. {stream ? live : 'Your cars are asked for data while they are awake.'}{' '}
      {stream?.problem}
    </Note>
  );
}

export function TokenButton({ relay, subtle }: { relay: Relay | null; subtle?: boolean }): ReactNode {
  const link = useAction('relay.link', { success: 'Account linked', quiet: true });
  return (
    <FormButton
      subtle={subtle}
      label={relay ? 'Replace token' : 'Enter a token'}
      fields={FIELDS}
      initial={relay ? { relay } : undefined}
      submitLabel="Link account"
      onSubmit={(values) => link.mutateAsync(values)}
    />
  );
}

export function RelayStep({ status, chores }: StepProps): ReactNode {
  const { link } = status;
  return (
    <>
      {!link.relay && (
        <Text size="sm">
          Sign up with <Outside href="https://teslemetry.com">Teslemetry</Outside> or{' '}
          <Outside href="https://tessie.com">Tessie</Outside>, connect your cars there, and create an access
          token. Only Teslemetry passes on the cars' live stream.
        </Text>
      )}
      <RelayState link={link} />
      {link.authenticated && <FoundCars status={status} chores={chores} />}
      <Group>
        <TokenButton relay={link.relay} />
      </Group>
      <Disconnect />
    </>
  );
}
