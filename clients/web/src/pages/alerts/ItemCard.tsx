import { Alert, Card, Group, Stack, Switch, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMayChange } from '../../kit';

type Props = {
  name: string;
  enabled: boolean;
  onToggle: (enabled: boolean) => void;
  /** Those that are not text are skipped. */
  lines: (string | false | null)[];
  /** What it does, as a sentence. */
  summary?: string;
  /** Why it does not work. */
  warning?: string | false | null;
  badge?: ReactNode;
  children: ReactNode;
};

/** A rule, channel, schedule or automation: its switch, what it does and its buttons. */
export function ItemCard({
  name,
  enabled,
  onToggle,
  summary,
  warning,
  lines,
  badge,
  children,
}: Props): ReactNode {
  const mayChange = useMayChange();
  return (
    <Card withBorder component="article" aria-label={name}>
      <Stack gap="xs" h="100%" style={{ overflowWrap: 'anywhere' }}>
        <Group justify="space-between" wrap="nowrap">
          <Group gap="xs">
            <Text fw={600}>{name}</Text>
            {badge}
          </Group>
          <Switch
            aria-label={`Enable ${name}`}
            checked={enabled}
            disabled={!mayChange}
            onChange={(event) => onToggle(event.currentTarget.checked)}
          />
        </Group>
        {summary && (
          <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
            {summary}
          </Text>
        )}
        {warning && (
          <Alert color="orange" role="note" p="xs" style={{ whiteSpace: 'pre-line' }}>
            {warning}
          </Alert>
        )}
        <Text size="sm" c="dimmed" style={{ whiteSpace: 'pre-line' }}>
          {lines.filter(Boolean).join('\n')}
        </Text>
        <Group gap="xs" mt="auto">
          {mayChange && children}
        </Group>
      </Stack>
    </Card>
  );
}
