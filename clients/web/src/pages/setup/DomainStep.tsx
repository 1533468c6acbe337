import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { HttpsStatus } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Loaded, useAction, useApi, useFormat } from '../../kit';
import { Directions, DomainForm } from './DomainForm';
import { Waiting } from './parts';

type Props = { status: HttpsStatus };

const REFRESH_MS = 1500;

const STEPS: Record<NonNullable<HttpsStatus['step']>, string> = {
  queued: 'Starting…',
  ordering: 'Asking for a certificate…',
  validating: 'The certificate authority is checking that the domain leads here…',
  issuing: 'The domain checks out. Fetching the certificate…',
};

function Failure({ status }: Props): ReactNode {
  const format = useFormat();
  const retry = useAction('https.retry');
  const { problem, state, next_attempt_at, retry_allowed_at } = status;
  if (!problem) return null;
  const serves = state === 'ready';
  return (
    <Alert
      color={serves ? 'orange' : 'red'}
      title={serves ? 'The certificate cannot be renewed' : 'HTTPS does not work yet'}
    >
      <Stack gap="xs" align="flex-start">
        <Text size="sm">{problem.message}</Text>
        {problem.cause === 'local_port' &&
          status.https.problem !== problem.message &&
          status.https.problem && <Text size="sm">{status.https.problem}</Text>}
        {problem.detail && <Text size="xs">Details: {problem.detail}</Text>}
        {next_attempt_at && (
          <Text size="sm">Voltrail tries again by itself: {format.dateTime(next_attempt_at)}.</Text>
        )}
        {retry_allowed_at && (
          <Text size="sm">
            The certificate authority's limits allow no try before {format.dateTime(retry_allowed_at)}.
          </Text>
        )}
        <Button
          variant="default"
          disabled={retry_allowed_at !== null}
          loading={retry.isPending}
          onClick={() => retry.mutate({})}
        >
          Try again
        </Button>
      </Stack>
    </Alert>
  );
}

function Outcome({ status, onChange }: Props & { onChange: () => void }): ReactNode {
  const format = useFormat();
  const { state, domain, url, certificate, step } = status;
  const reachable = state === 'ready' || state === 'own_proxy';
  const isThere = location.protocol === 'https:' && location.hostname === domain;
  const movesOn = reachable && !isThere;
  return (
    <Stack gap="sm">
      {state === 'ready' && certificate && (
        <Alert role="status" p="xs" color={certificate.expiring ? 'orange' : 'teal'}>
          HTTPS is on for {domain}. Its certificate{' '}
          {certificate.expiring ? 'runs out soon, on' : 'is valid until'}{' '}
          {format.dateTime(certificate.expires_at)}.{!status.problem && ' Voltrail renews it by itself.'}
        </Alert>
      )}
      {state === 'own_proxy' && <Text size="sm">Your own proxy or tunnel provides HTTPS for {domain}.</Text>}
      {state === 'needs_sign_in' && (
        <Alert color="orange" p="xs">
          HTTPS for {domain} stays off until you turn on sign-in.
        </Alert>
      )}
      {(state === 'ordering' || step) && <Waiting>{STEPS[step ?? 'queued']}</Waiting>}
      <Failure status={status} />
      {!isThere && state !== 'ready' && (
        <Directions status={status} domain={domain ?? ''} builtIn={status.built_in} />
      )}
      {movesOn && (
        <Text size="sm">
          Go on at <b>{url}/setup</b>, where you sign in once more. If it does not open, check port 443. Some
          routers reach their own public address only from outside: try mobile data.
        </Text>
      )}
      <Group>
        {movesOn && (
          <Button component="a" href={`${url}/setup`}>
            Go on at your domain
          </Button>
        )}
        <Button variant="default" onClick={onChange}>
          {status.problem?.cause === 'local_port' ? 'Pick other ports' : 'Change'}
        </Button>
      </Group>
    </Stack>
  );
}

export function DomainStep(): ReactNode {
  const query = useApi('https.status', {}, { refetchMs: REFRESH_MS });
  const [editing, setEditing] = useState(false);
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      <Loaded query={query}>
        {(status) =>
          editing || !status.domain ? (
            <DomainForm status={status} onDone={() => setEditing(false)} />
          ) : (
            <Outcome status={status} onChange={() => setEditing(true)} />
          )
        }
      </Loaded>
    </div>
  );
}
