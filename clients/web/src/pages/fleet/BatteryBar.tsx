import { Group, Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormat } from '../../kit';

export const LOW_BATTERY_PERCENT = 20;

interface Props {
  level: number | null;
  range: number | null;
  charging: boolean;
}

export function BatteryBar({ level, range, charging }: Props): ReactNode {
  const format = useFormat();
  if (level === null) return <Text c="dimmed">No battery reading yet</Text>;
  return (
    <Stack gap={4}>
      <Group justify="space-between" align="baseline">
        <Text fz="xl" fw={700}>
          {format.percent(level)}
        </Text>
        {range !== null && (
          <Text c="dimmed" size="sm">
            {format.distance(range)} range
          </Text>
        )}
      </Group>
      <Progress
        aria-label="Battery"
        size="lg"
        value={level}
        striped={charging}
        color={level < LOW_BATTERY_PERCENT ? 'red' : 'teal'}
      />
    </Stack>
  );
}
