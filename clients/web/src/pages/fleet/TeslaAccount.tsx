import { Alert, Anchor, Group, Stack, Text } from '@mantine/core';
import type { Output, Relay } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ConfirmButton, carName, Panel, useAction, useApi, useFleet, useMayChange } from '../../kit';

export const RELAYS: Record<Relay, string> = { teslemetry: 'Teslemetry', tessie: 'Tessie' };
const STAYS = 'Your cars and their history stay, and you can connect again.';

function Outcome({ result }: { result: Output<'auth.disconnect'> }): ReactNode {
  const { few } = useFleet();
  const { still_streaming, revoke_url, message } = result;
  const names = still_streaming.map((vin) => {
    const car = few?.find((one) => one.vin === vin);
    return car ? carName(car) : vin;
  });
  if (!revoke_url) return <Alert role="status">{message}</Alert>;
  return (
    <Alert role="status" color={names.length > 0 ? 'orange' : 'teal'} title="Disconnected">
      {names.length > 0
        ? `Tesla could not be told to stop the stream of ${names.join(', ')}, which may go on and be billed. To end it, `
        : 'Tesla still lists this server as allowed. To end that too, '}
      <Anchor href={revoke_url} target="_blank" rel="noreferrer" inherit underline="always">
        withdraw your consent at Tesla
      </Anchor>
      .
    </Alert>
  );
}

/** Disconnects the user's Tesla account or relay, and then says what is left to do. Keep it mounted for that. */
export function Disconnect(): ReactNode {
  const status = useApi('auth.status', {}).data;
  const disconnect = useAction('auth.disconnect');
  if (status?.state !== 'linked' && status?.state !== 'link_again')
    return disconnect.data && <Outcome result={disconnect.data} />;
  const relay = status.relay && RELAYS[status.relay];
  const question = relay
    ? `Disconnect from ${relay}? Voltrail deletes its token, records nothing new and can send no commands. ${STAYS} ${relay} goes on billing you until you cancel there.`
    : `Disconnect your Tesla account? Your cars are told to stop streaming, and Voltrail records nothing new and can send no commands. ${STAYS}`;
  return (
    <Group>
      <ConfirmButton
        danger
        question={question}
        loading={disconnect.isPending}
        onConfirm={() => disconnect.mutate({})}
      >
        Disconnect
      </ConfirmButton>
    </Group>
  );
}

export function TeslaAccount(): ReactNode {
  const mayChange = useMayChange();
  const status = useApi('auth.status', {}, { enabled: mayChange }).data;
  if (!mayChange || !status) return null;
  const connected = status.relay ? `Connected through ${RELAYS[status.relay]}.` : 'Connected to Tesla.';
  return (
    <Panel title="Your Tesla account">
      <Stack gap="sm">
        <Text size="sm">
          {status.authenticated
            ? connected
            : status.state === 'link_again'
              ? 'The connection has ended.'
              : 'Not connected.'}{' '}
          <Anchor component={Link} href="/setup" inherit underline="always">
            Open set-up
          </Anchor>
        </Text>
        <Disconnect />
      </Stack>
    </Panel>
  );
}
