import { NavLink, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { SECTIONS, useAvailable, useCurrentEntry } from './pages';

export function Menu({ onNavigate }: { onNavigate(): void }): ReactNode {
  const available = useAvailable();
  const current = useCurrentEntry();
  return Object.entries(SECTIONS).map(([title, pages]) => (
    <div key={title}>
      <Text size="xs" fw={600} c="dimmed" tt="uppercase" px="sm" pt="md" pb={4}>
        {title}
      </Text>
      {pages
        .filter(available)
        .map(
          ({ path, label, icon: Icon }) =>
            Icon && (
              <NavLink
                key={path}
                component={Link}
                href={path}
                label={label}
                leftSection={<Icon size={17} aria-hidden />}
                active={current === path}
                aria-current={current === path ? 'page' : undefined}
                onClick={onNavigate}
                py={6}
                bdrs="md"
              />
            ),
        )}
    </div>
  ));
}
