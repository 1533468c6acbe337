import { Button, Code, Group, Text } from '@mantine/core';
import type { Output } from '@voltrail/client';
import type { ReactNode } from 'react';
import { saveText, useAction } from '../../kit';
import type { StepProps } from './parts';

function download({ filename, content }: Output<'setup.saveSealingKey'>): void {
  if (content) saveText(filename, content, 'application/octet-stream');
}

export function SealingKeyStep({ status: { install } }: StepProps): ReactNode {
  const save = useAction('setup.saveSealingKey');
  const inFile = install?.keys.sealed_by === 'file';
  const isServed = inFile && !install.open;
  return (
    <>
      <Text size="sm">
        {inFile
          ? 'Voltrail keeps the key to your cars and your Tesla secret sealed. This small file opens them, and no backup holds it.'
          : "The key to your cars and your Tesla secret are sealed under ENCRYPTION_KEY, from the server's environment, so there is no file to download. No backup holds that value."}
      </Text>
      {inFile && !isServed && (
        <Text size="sm">
          While sign-in is off, this page does not hand it out. Copy it from <Code>{install.keys.file}</Code>{' '}
          on the server.
        </Text>
      )}
      <Text size="sm">
        Keep a copy apart from your backups, such as in a password manager. If the server is lost and you have
        no copy, you must pair every car again.
      </Text>
      <Group>
        <Button
          variant={install?.keys.saved ? 'default' : 'filled'}
          loading={save.isPending}
          onClick={() => save.mutateAsync({}).then(download, () => {})}
        >
          {isServed ? 'Download the sealing key' : 'I have a copy'}
        </Button>
      </Group>
    </>
  );
}
