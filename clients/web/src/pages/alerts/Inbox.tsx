import { Button, Card, Group, Stack, Switch, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Loaded, Pager, useAction, useApi, useFormat, useVehicles } from '../../kit';
import { RULE_TYPES } from './rule-types';
import { StatusBadge } from './StatusBadge';

const PAGE_SIZE = 25;

export function Inbox(): ReactNode {
  const format = useFormat();
  const { nameOf } = useVehicles();
  const [page, setPage] = useState(0);
  const [unreadOnly, setUnreadOnly] = useState(false);
  const alerts = useApi('alerts.list', {
    limit: PAGE_SIZE + 1,
    offset: page * PAGE_SIZE,
    ...(unreadOnly && { read: false }),
  });
  const markRead = useAction('alerts.markRead');
  const markAll = useAction('alerts.markAllRead', { success: 'All alerts marked read' });
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Switch
          label="Unread only"
          checked={unreadOnly}
          onChange={(event) => {
            setUnreadOnly(event.currentTarget.checked);
            setPage(0);
          }}
        />
        <Button variant="default" loading={markAll.isPending} onClick={() => markAll.mutate({})}>
          Mark all read
        </Button>
      </Group>
      <Loaded
        query={alerts}
        empty={unreadOnly ? 'Nothing unread.' : 'No alerts yet. They appear here when a rule fires.'}
      >
        {(rows) =>
          rows.slice(0, PAGE_SIZE).map((alert) => (
            <Card key={alert.id} withBorder padding="sm" component="article">
              <Group justify="space-between" gap="xs">
                <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
                  <Text fw={alert.read ? 400 : 600}>{alert.message}</Text>
                  <Group gap="xs">
                    <StatusBadge status={alert.severity} />
                    <Text size="sm" c="dimmed">
                      {RULE_TYPES[alert.type].label} · {nameOf(alert.vehicle_id)} ·{' '}
                      {format.dateTime(alert.occurred_at)}
                    </Text>
                  </Group>
                </Stack>
                {!alert.read && (
                  <Button variant="subtle" size="xs" onClick={() => markRead.mutate({ alert_id: alert.id })}>
                    Mark read
                  </Button>
                )}
              </Group>
            </Card>
          ))
        }
      </Loaded>
      <Pager page={page} onPage={setPage} hasMore={(alerts.data?.length ?? 0) > PAGE_SIZE} />
    </Stack>
  );
}
