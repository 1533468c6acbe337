import { Alert, Button, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { NotificationChannel } from '@voltrail/client';
import { BellRing } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf, Panel, useAction } from '../../kit';
import { deviceName } from '../sign-in/device-name';
import { CAN_PUSH, deviceKey, subscribe } from './push';

const WHY_NOT = isSecureContext
  ? 'This browser cannot show them. On an iPhone, add Voltrail to the Home Screen and open it from there.'
  : 'Browsers allow them only over HTTPS. An ntfy channel works without it.';

/** Makes this browser a channel. */
export function PushHere({ channels }: { channels: NotificationChannel[] }): ReactNode {
  const key = useQuery({ queryKey: ['push-key'], queryFn: deviceKey });
  const own = channels.find(({ config }) => key.data && config?.p256dh === key.data);
  const create = useAction('channels.create', { quiet: true });
  const update = useAction('channels.update', { quiet: true });
  const turnOn = useMutation({
    async mutationFn() {
      const config = await subscribe();
      if (own) await update.mutateAsync({ channel_id: own.id, config, enabled: true });
      else await create.mutateAsync({ name: deviceName(navigator.userAgent), type: 'push', config });
    },
  });
  return (
    <Panel title="Notifications on this device">
      {own?.enabled && <Text size="sm">They are on, through the channel “{own.name}”.</Text>}
      {!CAN_PUSH && <Text size="sm">{WHY_NOT}</Text>}
      {CAN_PUSH && !own?.enabled && (
        <Button
          w="fit-content"
          leftSection={<BellRing size={17} aria-hidden />}
          loading={turnOn.isPending}
          onClick={() => turnOn.mutate()}
        >
          Notify me here
        </Button>
      )}
      {turnOn.error && <Alert color="red">{messageOf(turnOn.error)}</Alert>}
    </Panel>
  );
}
