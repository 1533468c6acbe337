import { Button, Code, Group, Stack, Text } from '@mantine/core';
import type { BackupCodes, TotpStatus } from '@voltrail/client';
import { useState } from 'react';
import { ConfirmButton, Form, Loaded, Panel, useAction, useApi, useFormat, useMe } from '../../kit';
import { QrCode } from './QrCode';
import { ShownOnce } from './ShownOnce';

type OnCodes = (codes: BackupCodes) => void;

export function Totp() {
  const status = useApi('totp.status');
  const [codes, setCodes] = useState<BackupCodes | null>(null);
  return (
    <Panel title="Two-factor codes">
      {codes && (
        <ShownOnce
          title="Backup codes: each works once"
          secret={codes.backup_codes.join('\n')}
          onDone={() => setCodes(null)}
        />
      )}
      <Loaded query={status}>
        {(totp) =>
          totp.enrolled ? <Enrolled status={totp} onCodes={setCodes} /> : <Enrolment onCodes={setCodes} />
        }
      </Loaded>
    </Panel>
  );
}

function Enrolment({ onCodes }: { onCodes: OnCodes }) {
  const enroll = useAction('totp.enroll');
  const verify = useAction('totp.verify', { success: 'Two-factor codes are on' });
  const signsInHere = useMe()?.mode === 'login';
  if (!enroll.data) {
    return (
      <Stack align="flex-start">
        <Text size="sm">
          Once this is on, {signsInHere && 'signing in with a password and '}destructive actions such as
          deleting a vehicle ask for a code from your authenticator app.
        </Text>
        <Button loading={enroll.isPending} onClick={() => enroll.mutate({})}>
          Set up
        </Button>
      </Stack>
    );
  }
  return (
    <Stack maw={420}>
      <QrCode text={enroll.data.otpauth_url} label="QR code for your authenticator app" />
      <Text size="sm">
        Scan this with your authenticator app, or type in{' '}
        <Code style={{ overflowWrap: 'anywhere' }}>{enroll.data.secret}</Code>
      </Text>
      <Form
        fields={[{ name: 'code', label: 'Code from the app', type: 'text', required: true }]}
        submitLabel="Turn on"
        onSubmit={async ({ code }) => onCodes(await verify.mutateAsync({ code: code.replaceAll(' ', '') }))}
      />
    </Stack>
  );
}

function Enrolled({ status, onCodes }: { status: TotpStatus; onCodes: OnCodes }) {
  const format = useFormat();
  const regenerate = useAction('totp.regenerateBackupCodes');
  const remove = useAction('totp.remove', { success: 'Two-factor codes are off' });
  return (
    <Stack>
      <Text size="sm">
        On since {format.date(status.verified_at)}. Backup codes left: {status.backup_codes_remaining}.
      </Text>
      <Group gap="xs">
        <ConfirmButton
          question="Replace your backup codes? The old ones stop working."
          loading={regenerate.isPending}
          onConfirm={() => regenerate.mutate({}, { onSuccess: onCodes })}
        >
          New backup codes
        </ConfirmButton>
        <ConfirmButton
          danger
          question="Turn two-factor codes off?"
          loading={remove.isPending}
          onConfirm={() => remove.mutate({})}
        >
          Turn off
        </ConfirmButton>
      </Group>
    </Stack>
  );
}
