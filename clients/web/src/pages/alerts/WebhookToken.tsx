import { Button, CopyButton, Group, Modal, Stack, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { restUrl } from '../../kit';

export function WebhookToken({ token, onClose }: { token: string; onClose: () => void }): ReactNode {
  const url = restUrl(`/automations/webhook/${token}`);
  return (
    <Modal
      opened
      onClose={onClose}
      title="Webhook token"
      closeOnClickOutside={false}
      closeOnEscape={false}
      withCloseButton={false}
    >
      <Stack>
        <Text size="sm">
          Copy this address now: it is shown only once. Anyone who sends a POST to it starts the automation.
        </Text>
        <Textarea
          label="Webhook URL"
          readOnly
          rows={3}
          value={url}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Group justify="flex-end">
          <CopyButton value={url}>
            {({ copied, copy }) => (
              <Button variant="default" onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
