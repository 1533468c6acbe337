import './history.css';
import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** A list's figures in a line, which leaves a phone's screen to the list. */
export function Totals({
  items,
}: {
  items: { label: string; value: string; hint?: ReactNode }[];
}): ReactNode {
  return (
    <dl className="history-totals">
      {items.map(({ label, value, hint }) => (
        <div key={label}>
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" fw={600}>
            {value}
          </Text>
          {hint && (
            <Text component="dd" size="xs" c="dimmed">
              {hint}
            </Text>
          )}
        </div>
      ))}
    </dl>
  );
}
