import { Alert, Button, Stack } from '@mantine/core';
import type { SetupStatus } from '@voltrail/client';
import type { ReactNode } from 'react';
import { useAction } from '../../kit';

const TESLA_IS_SILENT = 'Tesla did not answer, so the sign-in was not finished. Try again in a moment.';

/** By the outcome that Tesla's callback puts in the address. */
const FAILURES = new Map([
  [
    'refused',
    'You did not allow access at Tesla, so nothing was changed. You can sign in again when you like.',
  ],
  ['stale', 'That sign-in was used already, or took more than 15 minutes. Sign in with Tesla again.'],
  ['other_user', 'Somebody else started that sign-in, so it was not used. Start your own here.'],
  ['VENDOR_UNREACHABLE', TESLA_IS_SILENT],
  ['VENDOR_TIMEOUT', TESLA_IS_SILENT],
]);
const OTHER_FAILURE =
  "The sign-in with Tesla did not go through. Try again. If it goes on failing, the application's values at Tesla need a look.";

export function Outcome({
  outcome,
  linked,
  onClose,
}: {
  outcome: string;
  linked: boolean;
  onClose: () => void;
}): ReactNode {
  const isFine = outcome === 'ok' || (outcome === 'stale' && linked);
  if (!outcome || (isFine && !linked)) return null;
  const success =
    outcome === 'ok' ? 'Your Tesla account is linked.' : 'Your Tesla account is linked already.';
  return (
    <Alert
      role="status"
      color={isFine ? 'teal' : 'orange'}
      withCloseButton
      closeButtonLabel="Dismiss"
      onClose={onClose}
    >
      {isFine ? success : (FAILURES.get(outcome) ?? OTHER_FAILURE)}
    </Alert>
  );
}

export function Suspension({ status }: { status: SetupStatus }): ReactNode {
  const resume = useAction('settings.suspendApi', { success: 'Calls to Tesla are resumed' });
  if (!status.suspended) return null;
  return (
    <Alert role="status" color="orange" title="Calls to Tesla are suspended">
      <Stack gap="xs" align="flex-start">
        What is set up stays so, but Voltrail asks Tesla nothing and sends no commands.
        {status.install ? (
          <Button loading={resume.isPending} onClick={() => resume.mutate({ suspended: false })}>
            Resume calls
          </Button>
        ) : (
          ' An admin can resume them.'
        )}
      </Stack>
    </Alert>
  );
}

export function KeyTrouble({ status: { install } }: { status: SetupStatus }): ReactNode {
  if (!install?.keys.locked && install?.keys.can_sign !== false) return null;
  return (
    <Alert color="red" title="This server cannot open its keys">
      {install.keys.locked
        ? "They were sealed on another server, or under another key. Put your saved sealing key in Voltrail's data folder, or give the server its earlier encryption key. If that is lost, the server's log says how to start afresh."
        : 'It lacks the private half of the key to your cars, so it can sign no commands. If that is lost, replace the key under your Tesla application.'}
    </Alert>
  );
}
