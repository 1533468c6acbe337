import { Alert, Button, Code, CopyButton, Group, Stack, Text } from '@mantine/core';

type Props = { title: string; secret: string; advice?: string; onDone: () => void };

export function ShownOnce({ title, secret, advice = 'Keep a copy somewhere safe.', onDone }: Props) {
  return (
    <Alert color="yellow" title={title} mb="md">
      <Stack gap="xs">
        <Text size="sm">Shown only this once. {advice}</Text>
        <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', userSelect: 'all' }}>
          {secret}
        </Code>
        <Group gap="xs">
          {/* Browsers offer the clipboard only over HTTPS and on localhost. */}
          {window.isSecureContext && (
            <CopyButton value={secret}>
              {({ copied, copy }) => <Button onClick={copy}>{copied ? 'Copied' : 'Copy'}</Button>}
            </CopyButton>
          )}
          <Button variant="default" onClick={onDone}>
            I have saved it
          </Button>
        </Group>
      </Stack>
    </Alert>
  );
}
