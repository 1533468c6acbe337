import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { LinkStatus, Relay } from '@voltrail/client';
import type { ReactNode } from 'react';
import { ConfirmButton, type Fields, FormButton, Loaded, Panel, useAction, useApi } from '../../kit';

const NAMES: Record<Relay, string> = { teslemetry: 'Teslemetry', tessie: 'Tessie' };
/** The stream connects a moment after a sync, and no live event tells of it. */
const STREAM_REFRESH_MS = 5000;

const FIELDS = [
  {
    name: 'relay',
    label: 'Service',
    type: 'select',
    required: true,
    options: [
      { value: 'teslemetry', label: NAMES.teslemetry },
      { value: 'tessie', label: NAMES.tessie },
    ],
  },
  {
    name: 'token',
    label: 'Access token',
    type: 'password',
    required: true,
    hint: 'From your account there. It is never shown again',
  },
] as const satisfies Fields;

function summaryOf(relay: Relay, status: LinkStatus): { color: string; text: string } {
  const { authenticated, missing_scopes, message, relay_stream: stream } = status;
  if (!authenticated || missing_scopes.length > 0) return { color: 'orange', text: message };
  const linked = `Linked through ${NAMES[relay]}.`;
  if (!stream) return { color: 'teal', text: `${linked} Your cars are asked for data while they are awake.` };
  const live = stream.state === 'connected' ? 'Live data is connected.' : 'Live data is reconnecting.';
  return { color: stream.problem ? 'orange' : 'teal', text: `${linked} ${live} ${stream.problem ?? ''}` };
}

function RelayLink({ status }: { status: LinkStatus }): ReactNode {
  const link = useAction('relay.link', { success: 'Account linked' });
  const sync = useAction('linkedVehicles.sync', { success: 'Cars synced' });
  const disconnect = useAction('auth.disconnect', { success: 'Token deleted' });
  const { relay, authenticated } = status;
  const summary = relay && summaryOf(relay, status);
  return (
    <Stack gap="sm">
      {summary ? (
        <Alert role="status" p="xs" color={summary.color}>
          {summary.text}
        </Alert>
      ) : (
        <Text size="sm">
          These paid services talk to Tesla for you. With a token from one, you need no Tesla application, key
          or domain. The service sees your cars' data, and bills you in place of Tesla.
        </Text>
      )}
      <Group>
        <FormButton
          label={relay ? 'Replace token' : 'Enter a token'}
          fields={FIELDS}
          initial={relay ? { relay } : undefined}
          submitLabel="Link account"
          onSubmit={(values) => link.mutateAsync(values).then(() => sync.mutate({}))}
        />
        {relay && authenticated && (
          <Button variant="default" loading={sync.isPending} onClick={() => sync.mutate({})}>
            Look for new cars
          </Button>
        )}
        {relay && (
          <ConfirmButton
            danger
            question={`Delete the token? Your cars and their history stay. The token works at ${NAMES[relay]} until you revoke it there.`}
            loading={disconnect.isPending}
            onConfirm={() => disconnect.mutate({})}
          >
            Unlink
          </ConfirmButton>
        )}
      </Group>
    </Stack>
  );
}

export function RelayPanel(): ReactNode {
  const status = useApi('auth.status', {}, { refetchMs: STREAM_REFRESH_MS });
  // Linked through the server's own application.
  if (status.data?.authenticated && !status.data.relay) return null;
  return (
    <Stack maw={820} style={{ overflowWrap: 'anywhere' }}>
      <Panel title="No domain? Use Teslemetry or Tessie">
        <Loaded query={status}>{(data) => <RelayLink status={data} />}</Loaded>
      </Panel>
    </Stack>
  );
}
