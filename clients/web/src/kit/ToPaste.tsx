import { Button, Code, CopyButton, Group, Stack, Text } from '@mantine/core';

export function ToPaste({ label, value, hint }: { label: string; value: string; hint?: string }) {
  return (
    <Stack gap={2}>
      <Text size="sm" fw={500}>
        {label}
      </Text>
      <Group gap="xs" wrap="nowrap">
        <Code flex={1} p={6} style={{ userSelect: 'all', whiteSpace: 'pre-line' }}>
          {value}
        </Code>
        {/* Browsers offer the clipboard only over HTTPS and on localhost. */}
        {window.isSecureContext && (
          <CopyButton value={value}>
            {({ copied, copy }) => (
              <Button size="xs" variant="default" aria-label={`Copy: ${label}`} onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        )}
      </Group>
      {hint && (
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
      )}
    </Stack>
  );
}
