import { Badge, Group, Paper, SimpleGrid, Stack, Tabs, Text, Title } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import { useParam } from './params';

type Section = { title?: ReactNode; actions?: ReactNode; children?: ReactNode };

export function Page({
  title,
  subtitle,
  actions,
  children,
}: Section & { title: string; subtitle?: ReactNode }) {
  useEffect(() => {
    document.title = `${title} · Voltrail`;
  }, [title]);
  return (
    <Stack gap="md">
      <Group justify="space-between" align="flex-end">
        <div style={{ overflowWrap: 'anywhere' }}>
          <Title order={1} size="h2">
            {title}
          </Title>
          {subtitle && (
            <Text component="div" c="dimmed" size="sm">
              {subtitle}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

export function Panel({ title, actions, children }: Section) {
  return (
    <Paper component="section" withBorder p="md" miw={0}>
      <Stack gap="sm">
        {(title || actions) && (
          <Group justify="space-between">
            {title && (
              <Title order={2} size="h5">
                {title}
              </Title>
            )}
            {actions && (
              <Group gap="xs" ml="auto">
                {actions}
              </Group>
            )}
          </Group>
        )}
        {children}
      </Stack>
    </Paper>
  );
}

export function Stats({
  items,
}: {
  items: readonly { label: string; value: ReactNode; hint?: ReactNode }[];
}) {
  return (
    <SimpleGrid
      component="dl"
      m={0}
      spacing="sm"
      // Six or eight make two even rows, where one row would leave a card alone in the next.
      style={{
        gridTemplateColumns: `repeat(auto-fit, minmax(${items.length > 7 ? 'max(140px, 22%)' : items.length === 6 ? 'max(140px, 30%)' : '140px'}, 1fr))`,
      }}
    >
      {items.map(({ label, value, hint }) => (
        <Paper key={label} withBorder p="sm">
          <Text component="dt" size="sm" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="xl" fw={600} style={{ overflowWrap: 'anywhere' }}>
            {value ?? '–'}
          </Text>
          {hint && (
            <Text component="dd" size="xs" c="dimmed">
              {hint}
            </Text>
          )}
        </Paper>
      ))}
    </SimpleGrid>
  );
}

export function Sections({
  tabs,
}: {
  tabs: readonly { value: string; label: string; content: ReactNode }[];
}) {
  const [chosen, choose] = useParam('tab', tabs[0]?.value);
  const active = tabs.find(({ value }) => value === chosen) ?? tabs[0];
  return (
    <Tabs value={active?.value} onChange={choose} keepMounted={false}>
      <Tabs.List mb="md">
        {tabs.map(({ value, label }) => (
          <Tabs.Tab key={value} value={value}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ value, content }) => (
        <Tabs.Panel key={value} value={value}>
          <Stack gap="md">{content}</Stack>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

const STATE_COLORS: Record<string, string> = {
  driving: 'blue',
  charging: 'green',
  parked: 'teal',
  online: 'teal',
  asleep: 'violet',
};

export function StateBadge({ state }: { state: string | null | undefined }) {
  return (
    <Badge variant="light" miw="max-content" color={STATE_COLORS[state ?? ''] ?? 'gray'}>
      {state ?? 'unknown'}
    </Badge>
  );
}
