import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** The small print under a figure: what it counts, or why it differs from another. */
export function Note({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}
