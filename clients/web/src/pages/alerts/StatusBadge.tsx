import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

const COLORS: Record<string, string> = {
  info: 'blue',
  pending: 'blue',
  warning: 'orange',
  critical: 'red',
  failed: 'red',
  sent: 'green',
  running: 'blue',
  succeeded: 'green',
  holds: 'green',
  fails: 'red',
};

export function StatusBadge({ status }: { status: string }): ReactNode {
  return (
    <Badge variant="light" color={COLORS[status] ?? 'gray'} miw="max-content">
      {status}
    </Badge>
  );
}
