import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Format } from '../../kit';
import './care.css';

export type CarProps = { vehicle_id: number; mayChange: boolean };

/** An odometer's decimals are noise. */
export function wholeDistance(format: Format, metres: number | null): string {
  const { fromSi, label } = format.unit('distance');
  return metres === null ? '–' : `${format.number(fromSi(metres))} ${label}`;
}

export const joined = (parts: readonly (string | false | null)[], by = ' · '): string =>
  parts.filter(Boolean).join(by);

export function Items({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul className="care-items" aria-label={label}>
      {children}
    </ul>
  );
}

type ItemProps = { title: string; badge?: ReactNode; actions?: ReactNode; children?: ReactNode };

export function Item({ title, badge, actions, children }: ItemProps) {
  return (
    <li>
      <div className="care-item-text">
        <Group gap="xs">
          <Text fw={600}>{title}</Text>
          {badge}
        </Group>
        {children}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </li>
  );
}

export function Detail({ children }: { children: ReactNode }) {
  return children ? (
    <Text size="sm" c="dimmed" style={{ whiteSpace: 'pre-line' }}>
      {children}
    </Text>
  ) : null;
}
