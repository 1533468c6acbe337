import { Group, Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

interface BarsProps {
  label: string;
  items: { label: string; value: number | null; text: ReactNode; note?: string }[];
}

export function Bars({ label, items }: BarsProps): ReactNode {
  if (items.length === 0) return <Text c="dimmed">Nothing to show yet.</Text>;
  const largest = Math.max(...items.map(({ value }) => Math.abs(value ?? 0))) || 1;
  return (
    <Stack component="ul" aria-label={label} gap="xs" p={0} m={0} style={{ listStyle: 'none' }}>
      {items.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: labels may repeat, and rows hold no state
        <li key={index}>
          <Group justify="space-between" wrap="nowrap" mb={2}>
            <Text size="sm" miw={0} style={{ overflowWrap: 'anywhere' }}>
              {item.label}{' '}
              <Text span size="xs" c="dimmed">
                {item.note}
              </Text>
            </Text>
            <Text size="sm" fw={600} flex="none">
              {item.text}
            </Text>
          </Group>
          <Progress aria-hidden value={(Math.abs(item.value ?? 0) / largest) * 100} />
        </li>
      ))}
    </Stack>
  );
}
