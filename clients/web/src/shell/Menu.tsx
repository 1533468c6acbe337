import { NavLink, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { SECTIONS, useAvailable } from './pages';

export function Menu({ onNavigate }: { onNavigate(): void }): ReactNode {
  const [location] = useLocation();
  const available = useAvailable();
  const current = `/${location.split('/')[1]}`.replace('/vehicles', '/');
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
