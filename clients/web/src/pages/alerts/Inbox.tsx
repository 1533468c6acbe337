import { Button, Card, Group, Stack, Switch, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { IfMayChange, Loaded, useAction, useApi, useFormat, usePaging, VehicleName } from '../../kit';
import { FailedAutomations } from './FailedAutomations';
import { RULE_TYPES } from './rule-types';
import { StatusBadge } from './StatusBadge';

export function Inbox(): ReactNode {
  const format = useFormat();
  const [unreadOnly, setUnreadOnly] = useState(false);
  const paging = usePaging(unreadOnly ? { read: false } : {});
  const alerts = useApi('alerts.list', paging.input);
  const markRead = useAction('alerts.markRead');
  const markAll = useAction('alerts.markAllRead', { success: 'All alerts marked read' });
  return (
    <Stack gap="sm">
      <FailedAutomations />
      <Group justify="space-between">
        <Switch
          label="Unread only"
          checked={unreadOnly}
          onChange={(event) => setUnreadOnly(event.currentTarget.checked)}
        />
        <IfMayChange>
          <Button variant="default" loading={markAll.isPending} onClick={() => markAll.mutate({})}>
            Mark all read
          </Button>
        </IfMayChange>
      </Group>
      <Loaded
        query={alerts}
        empty={unreadOnly ? 'Nothing unread.' : 'No alerts yet. They appear here when a rule fires.'}
      >
        {(rows) =>
          paging.visible(rows).map((alert) => (
            <Card key={alert.id} withBorder padding="sm" component="article">
              <Group justify="space-between" gap="xs">
                <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
                  <Text fw={alert.read ? 400 : 600}>{alert.message}</Text>
                  <Group gap="xs">
                    <StatusBadge status={alert.severity} />
                    <Text size="sm" c="dimmed">
                      {RULE_TYPES[alert.type].label} · <VehicleName id={alert.vehicle_id} /> ·{' '}
                      {format.dateTime(alert.occurred_at)}
                    </Text>
                  </Group>
                </Stack>
                {!alert.read && (
                  <IfMayChange>
                    <Button
                      variant="subtle"
                      size="xs"
                      onClick={() => markRead.mutate({ alert_id: alert.id })}
                    >
                      Mark read
                    </Button>
                  </IfMayChange>
                )}
              </Group>
            </Card>
          ))
        }
      </Loaded>
      {paging.pager(alerts.data)}
    </Stack>
  );
}
