import { Button, Modal, Stack, Text } from '@mantine/core';
import type { Input, Output } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { api, Form, recordOf, useAiFeature } from '../../kit';
import { MODEL_TIMEOUT_MS, ModelText } from './ModelText';

type Props = {
  kind: Input<'aiRules.draft'>['kind'];
  example: string;
  /** The page's own form, filled with the draft. */
  children(draft: Record<string, unknown>, close: () => void): ReactNode;
};

export function DescribeRule({ kind, example, children }: Props): ReactNode {
  const [opened, setOpened] = useState(false);
  const [reply, setReply] = useState<Output<'aiRules.draft'>>();
  if (!useAiFeature('rules')) return null;
  const close = (): void => setOpened(false);
  function open(): void {
    setReply(undefined);
    setOpened(true);
  }
  return (
    <>
      <Button variant="default" onClick={open}>
        Describe a rule
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title="Describe a rule"
        closeOnClickOutside={false}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        <Stack>
          {reply && <ModelText>{reply.explanation}</ModelText>}
          {reply?.draft ? (
            <>
              <Text size="sm" c="dimmed">
                This is a draft. Check it: nothing is saved until you create it.
              </Text>
              {children(recordOf(reply.draft), close)}
            </>
          ) : (
            <Form
              fields={[
                {
                  name: 'text',
                  label: 'What should happen',
                  type: 'textarea',
                  required: true,
                  hint: example,
                },
              ]}
              submitLabel="Draft"
              onSubmit={({ text }) =>
                api.aiRules.draft({ text, kind }, { timeoutMs: MODEL_TIMEOUT_MS }).then(setReply)
              }
            />
          )}
        </Stack>
      </Modal>
    </>
  );
}
