import { Alert, Button, Code, CopyButton, Group, Stack, Text } from '@mantine/core';

export function ShownOnce({ title, secret, onDone }: { title: string; secret: string; onDone: () => void }) {
  return (
    <Alert color="yellow" title={title} mb="md">
      <Stack gap="xs">
        <Text size="sm">Shown only this once. Keep a copy somewhere safe.</Text>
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
