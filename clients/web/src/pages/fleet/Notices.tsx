import { Anchor, Button, Group, Progress, Stack, Text } from '@mantine/core';
import type { Alert } from '@voltrail/client';
import { Bell, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { IfMayChange, Panel, useAction, useFormat } from '../../kit';
import type { CarAlert } from './readings';
import type { Update } from './status';

const STAGES = { downloading: 'Downloading', ready: 'Ready to install:', installing: 'Installing' };

export function UpdateProgress({ update: { stage, version, percent } }: { update: Update }): ReactNode {
  const format = useFormat();
  return (
    <Group gap="sm" wrap="nowrap" mt={4}>
      <Text size="sm" c="dimmed">
        {STAGES[stage]} {version ?? 'an update'}
      </Text>
      {percent !== null && (
        <>
          <Progress aria-label="Software update" color="blue" value={percent} flex={1} />
          <Text size="sm">{format.percent(percent)}</Text>
        </>
      )}
    </Group>
  );
}

type Row = { icon: ReactNode; text: string; note: string; children?: ReactNode };

function AlertRow({ icon, text, note, children }: Row): ReactNode {
  return (
    <Group wrap="nowrap" gap="sm">
      {icon}
      <Stack gap={0} flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text size="sm" fw={600}>
          {text}
        </Text>
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      </Stack>
      {children}
    </Group>
  );
}

/** The car's own warnings, then Voltrail's unread alerts about it. */
export function Alerts({ own, unread }: { own: CarAlert[]; unread: Alert[] }): ReactNode {
  const format = useFormat();
  const markRead = useAction('alerts.markRead');
  const all = unread.length > 0 && (
    <Anchor component={Link} href="/alerts" size="sm" lh="44px">
      All alerts
    </Anchor>
  );
  return (
    <Panel title="Alerts" actions={all}>
      {own.map(({ code, text, since }) => (
        <AlertRow
          key={code + text}
          icon={<TriangleAlert size={20} color="var(--mantine-color-orange-text)" />}
          text={text}
          note={`From the car, ${format.ago(since)} · ${code}`}
        />
      ))}
      {unread.map(({ id, message, occurred_at }) => (
        <AlertRow key={id} icon={<Bell size={20} />} text={message} note={format.ago(occurred_at)}>
          <IfMayChange>
            <Button variant="subtle" size="xs" onClick={() => markRead.mutate({ alert_id: id })}>
              Mark read
            </Button>
          </IfMayChange>
        </AlertRow>
      ))}
    </Panel>
  );
}
