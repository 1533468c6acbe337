import { Alert, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Recipient } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { api } from '../../kit';

type Give = (subject: string) => Promise<unknown>;
type Doubt = { typed: string; others: Recipient[]; give: Give };

type Props = {
  label: string;
  /** Goes before a name on a button, such as "Share with". */
  verb: string;
  /** The form. It calls `submit` with the name as typed, and with what to do once the name is certain. */
  children: (submit: (typed: string, give: Give) => Promise<void>) => ReactNode;
};

function Question({
  doubt,
  verb,
  onDone,
  onBack,
}: {
  doubt: Doubt;
  verb: string;
  onDone: () => void;
  onBack: () => void;
}): ReactNode {
  const { typed, others, give } = doubt;
  const [busy, setBusy] = useState(false);
  function choose(subject: string): void {
    setBusy(true);
    // The action shows its own failure.
    give(subject).then(onDone, () => setBusy(false));
  }
  return (
    <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
      <Alert color="orange">
        Nobody has ever signed in as “{typed}”.{' '}
        {others.length > 0
          ? `Did you mean ${others.map(({ subject }) => `“${subject}”`).join(' or ')}? Capital letters count.`
          : 'Check the spelling. Only somebody who signs in with exactly this name will see anything.'}
      </Alert>
      {others.map(({ subject, has_signed_in }) => (
        <div key={subject}>
          <Button fullWidth disabled={busy} onClick={() => choose(subject)}>
            {verb} {subject}
          </Button>
          {!has_signed_in && <Text size="xs">This user has yet to sign in too.</Text>}
        </div>
      ))}
      <Group justify="space-between">
        <Button variant="default" onClick={onBack}>
          Back
        </Button>
        <Button variant="light" disabled={busy} onClick={() => choose(typed)}>
          Use the name as typed
        </Button>
      </Group>
    </Stack>
  );
}

/** Opens a form that gives something to a user, and asks back when nobody has signed in under that name. */
export function RecipientButton({ label, verb, children }: Props): ReactNode {
  const [doubt, setDoubt] = useState<Doubt | null>(null);
  const [opened, { open, close }] = useDisclosure(false, { onClose: () => setDoubt(null) });
  async function submit(name: string, give: Give): Promise<void> {
    const typed = name.trim();
    const found = await api.call('shares.recipients', { subject: typed });
    if (found.some((user) => user.subject === typed && user.has_signed_in)) return give(typed).then(close);
    setDoubt({ typed, give, others: found.filter((user) => user.subject !== typed) });
  }
  return (
    <>
      <Button onClick={open}>{label}</Button>
      <Modal opened={opened} onClose={close} title={label} closeOnClickOutside={false}>
        {doubt && <Question doubt={doubt} verb={verb} onDone={close} onBack={() => setDoubt(null)} />}
        <div hidden={doubt !== null}>{children(submit)}</div>
      </Modal>
    </>
  );
}
