import { UnstyledButton } from '@mantine/core';
import { Menu as MenuIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { SECTIONS, useCurrentEntry } from './pages';

const TABS = Object.values(SECTIONS)
  .flat()
  .filter(({ tab }) => tab);

type Props = { menuOpened: boolean; onMenu(): void; onNavigate(): void };

export function BottomTabs({ menuOpened, onMenu, onNavigate }: Props): ReactNode {
  const current = useCurrentEntry();
  const elsewhere = menuOpened || !TABS.some(({ path }) => path === current);
  return (
    <nav aria-label="Main pages" className="bottom-tabs">
      {TABS.map(({ path, label, icon: Icon }) => (
        <UnstyledButton
          key={path}
          component={Link}
          href={path}
          aria-current={current === path ? 'page' : undefined}
          data-active={(!elsewhere && current === path) || undefined}
          onClick={onNavigate}
        >
          {Icon && <Icon size={22} aria-hidden />}
          {label}
        </UnstyledButton>
      ))}
      <UnstyledButton aria-expanded={menuOpened} data-active={elsewhere || undefined} onClick={onMenu}>
        <MenuIcon size={22} aria-hidden />
        More
      </UnstyledButton>
    </nav>
  );
}
