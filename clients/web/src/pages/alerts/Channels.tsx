import { Button, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { NotificationChannel } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  DeleteButton,
  type Fields,
  Form,
  FormButton,
  IfMayChange,
  Loaded,
  labelIn,
  type Options,
  Panel,
  recordOf,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { CHANNEL_TYPES, configChange, editFields, editValues, NEW_CHANNEL_FIELDS } from './channel-form';
import { namedOptions } from './form-values';
import { ItemCard } from './ItemCard';
import { PushHere } from './PushHere';
import { SEVERITIES, TYPE_OPTIONS } from './rule-types';

// The API lets a channel mute any name, so a stored one may be no alert type.
const MUTED_TYPES: Options<string> = TYPE_OPTIONS;
const FILTER_FIELDS = [
  { name: 'min_severity', label: 'Lowest severity', type: 'select', required: true, options: SEVERITIES },
  { name: 'muted_types', label: 'Muted alerts', type: 'multi', options: MUTED_TYPES },
] as const satisfies Fields;
const QUIET_FIELDS = [
  { name: 'enabled', label: 'Hold all but critical messages', type: 'switch' },
  { name: 'start', label: 'Start', type: 'time', required: true },
  { name: 'end', label: 'End', type: 'time', required: true },
] as const satisfies Fields;

function ChannelCard({ channel }: { channel: NotificationChannel }): ReactNode {
  const toggle = useAction('channels.toggle');
  const test = useAction('channels.test');
  const update = useAction('channels.update', { success: 'Channel saved' });
  const filter = useAction('channels.setPreferences', { success: 'Filters saved' });
  const remove = useAction('channels.delete', {
    success: 'Channel deleted',
    removes: { channel_id: channel.id },
  });
  const others = useApi('channels.list').data?.filter(({ id }) => id !== channel.id);
  const { id: channel_id, name, config, preferences } = channel;
  const lines = [
    [labelIn(CHANNEL_TYPES, channel.type), config?.url ?? config?.server ?? config?.to ?? config?.chat_id]
      .flat()
      .filter(Boolean)
      .join(' · '),
    config === null && 'Its settings can no longer be decrypted. Enter them again.',
    preferences.min_severity !== 'info' &&
      `Lowest severity: ${labelIn(SEVERITIES, preferences.min_severity)}`,
    preferences.muted_types.length > 0 &&
      `Muted: ${preferences.muted_types.map((type) => labelIn(TYPE_OPTIONS, type)).join(', ')}`,
  ];
  return (
    <ItemCard
      name={name}
      lines={lines}
      enabled={channel.enabled}
      onToggle={(enabled) => toggle.mutate({ channel_id, enabled })}
    >
      <Button variant="subtle" size="xs" loading={test.isPending} onClick={() => test.mutate({ channel_id })}>
        Test
      </Button>
      <FormButton
        subtle
        label="Edit"
        title="Edit channel"
        submitLabel="Save"
        fields={editFields(channel)}
        initial={editValues(channel)}
        onSubmit={(values, { name }) =>
          update.mutateAsync({ channel_id, name, config: configChange(channel, values) })
        }
      />
      <FormButton
        subtle
        label="Filters"
        submitLabel="Save"
        fields={FILTER_FIELDS}
        initial={preferences}
        onSubmit={(_, { min_severity, muted_types }) =>
          filter.mutateAsync({
            channel_id,
            min_severity,
            muted_types: muted_types === null ? [] : muted_types,
          })
        }
      />
      <DeleteButton
        of={{ channel_id }}
        question={`Delete the channel ${name} and its delivery log?`}
        others={namedOptions(others)}
        onDelete={(move_to) => remove.mutateAsync({ channel_id, move_to })}
      />
      {test.data && (
        <Text role="status" size="sm" w="100%">
          {test.data.success ? 'Test passed' : 'Test failed'}: {test.data.message}
        </Text>
      )}
    </ItemCard>
  );
}

function QuietHours(): ReactNode {
  const format = useFormat();
  const hours = useApi('channels.quietHours');
  const save = useAction('channels.setQuietHours', { success: 'Quiet hours saved' });
  return (
    <Panel title="Quiet hours">
      <Loaded query={hours}>
        {({ enabled, start, end, timezone, held_until }) => (
          <Stack maw={420}>
            <Text size="sm" c="dimmed">
              Times are in {timezone}.{held_until && ` Messages are held until ${format.time(held_until)}.`}
            </Text>
            <Form
              fields={QUIET_FIELDS}
              submitLabel="Save quiet hours"
              initial={{ enabled, start: start ?? '22:00', end: end ?? '07:00' }}
              onSubmit={(values) => save.mutateAsync(values)}
            />
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}

export function Channels(): ReactNode {
  const channels = useApi('channels.list');
  const create = useAction('channels.create', { success: 'Channel created' });
  return (
    <Stack>
      <IfMayChange>
        {channels.data && <PushHere channels={channels.data} />}
        <Group justify="flex-end">
          <FormButton
            label="New channel"
            submitLabel="Create"
            fields={NEW_CHANNEL_FIELDS}
            onSubmit={({ name, type, config }) =>
              create.mutateAsync({ name, type, config: recordOf(config) })
            }
          />
        </Group>
      </IfMayChange>
      <Loaded
        query={channels}
        empty="No channels yet. Add one to get alerts by email, ntfy, Telegram, Pushover or webhook."
      >
        {(rows) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {rows.map((channel) => (
              <ChannelCard key={channel.id} channel={channel} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      <IfMayChange>
        <QuietHours />
      </IfMayChange>
    </Stack>
  );
}
