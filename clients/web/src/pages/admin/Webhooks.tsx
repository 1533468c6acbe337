import { Badge, Button, Code, Group, Modal, Text } from '@mantine/core';
import type { WebhookEndpoint, WebhookRecordEventType } from '@voltrail/client';
import { useState } from 'react';
import {
  ConfirmButton,
  DataTable,
  FormButton,
  Loaded,
  PagedTable,
  Panel,
  sentence,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { ShownOnce } from './ShownOnce';

const REFRESH_MS = 5000;
const EVENT_TYPES = (['vehicle', 'drive', 'charge', 'gap', 'state', 'trip', 'alert', 'geofence'] as const)
  .flatMap((type): WebhookRecordEventType[] => [`${type}.updated`, `${type}.deleted`])
  .map((type) => ({ value: type, label: type }));
const RESETS = { restore: 'after a restore', expired: 'after too long a pause', requested: 'on request' };

export function Webhooks({ mayChange }: { mayChange: boolean }) {
  const endpoints = useApi('webhooks.list', undefined, { refetchMs: REFRESH_MS });
  const create = useAction('webhooks.create');
  const [secret, setSecret] = useState<string | null>(null);
  const [opened, setOpened] = useState<number | null>(null);

  return (
    <Panel
      title="Webhooks"
      actions={
        mayChange && (
          <FormButton
            label="New endpoint"
            fields={[
              { name: 'url', label: 'URL', type: 'text', required: true },
              { name: 'name', label: 'Name', type: 'text' },
              {
                name: 'event_types',
                label: 'Events',
                type: 'multi',
                options: EVENT_TYPES,
                hint: 'Empty means all but states',
              },
              {
                name: 'vehicle_ids',
                label: 'Vehicles',
                type: 'vehicles',
                hint: 'Empty means all of yours',
              },
              { name: 'send_existing', label: 'Start with every existing record', type: 'switch' },
            ]}
            submitLabel="Create endpoint"
            onSubmit={async (endpoint) => setSecret((await create.mutateAsync(endpoint)).secret)}
          />
        )
      }
    >
      {secret && (
        <ShownOnce
          title="Signing secret"
          secret={secret}
          advice="Your program checks each event with it."
          onDone={() => setSecret(null)}
        />
      )}
      <Loaded
        query={endpoints}
        empty="No endpoints yet. An endpoint tells a program of each new or changed record."
      >
        {(rows) => (
          <DataTable
            label="Webhooks"
            rows={rows}
            columns={[
              {
                title: 'Endpoint',
                cell: ({ name, url }) => (
                  <>
                    <Text size="sm">{name}</Text>
                    <Code style={{ overflowWrap: 'anywhere' }}>{url}</Code>
                  </>
                ),
              },
              {
                title: 'Events',
                wide: true,
                cell: ({ event_types }) => event_types?.join(', ') ?? 'All but states',
              },
              { title: 'Status', cell: (endpoint) => <Status endpoint={endpoint} /> },
              {
                title: 'Actions',
                right: true,
                cell: (endpoint) => (
                  <Group gap={4} justify="flex-end">
                    <Button variant="subtle" size="xs" onClick={() => setOpened(endpoint.id)}>
                      Deliveries
                    </Button>
                    <Actions endpoint={endpoint} mayChange={mayChange} onSecret={setSecret} />
                  </Group>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <Modal opened={opened !== null} onClose={() => setOpened(null)} title="Deliveries" size="xl">
        {opened !== null && <Deliveries webhook_id={opened} mayChange={mayChange} />}
      </Modal>
    </Panel>
  );
}

function Status({ endpoint }: { endpoint: WebhookEndpoint }) {
  const format = useFormat();
  const { enabled, failures, disabled_reason, last_error, reset_at, reset_reason } = endpoint;
  const [color, label] = enabled ? (failures > 0 ? ['red', 'Failing'] : ['green', 'On']) : ['gray', 'Off'];
  return (
    <>
      <Badge color={color}>{label}</Badge>
      <Text size="xs">{disabled_reason ?? last_error}</Text>
      {reset_at && reset_reason && (
        <Text size="xs">
          Started afresh {format.ago(reset_at)}, {RESETS[reset_reason]}.
        </Text>
      )}
    </>
  );
}

type ActionsProps = { endpoint: WebhookEndpoint; mayChange: boolean; onSecret: (secret: string) => void };

function Actions({ endpoint: { id: webhook_id, enabled }, mayChange, onSecret }: ActionsProps) {
  const update = useAction('webhooks.update');
  const rotate = useAction('webhooks.rotateSecret');
  const remove = useAction('webhooks.delete', { success: 'Endpoint deleted' });
  return (
    <>
      {mayChange && (
        <>
          <Button
            variant="subtle"
            size="xs"
            loading={update.isPending}
            onClick={() => update.mutate({ webhook_id, enabled: !enabled })}
          >
            {enabled ? 'Turn off' : 'Turn on'}
          </Button>
          <ConfirmButton
            question="Make a new secret? The present one signs for another day."
            loading={rotate.isPending}
            onConfirm={() => rotate.mutate({ webhook_id }, { onSuccess: ({ secret }) => onSecret(secret) })}
          >
            New secret
          </ConfirmButton>
        </>
      )}
      <ConfirmButton
        danger
        question="Delete this endpoint and its deliveries?"
        loading={remove.isPending}
        onConfirm={() => remove.mutate({ webhook_id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
}

function Deliveries({ webhook_id, mayChange }: { webhook_id: number; mayChange: boolean }) {
  const format = useFormat();
  const test = useAction('webhooks.test');
  const resend = useAction('webhooks.resend', { success: 'The event is on its way' });
  return (
    <>
      {mayChange && (
        <Button mb="sm" loading={test.isPending} onClick={() => test.mutate({ webhook_id })}>
          Send a test event
        </Button>
      )}
      <PagedTable
        label="Deliveries"
        path="webhooks.deliveries"
        filter={{ webhook_id }}
        refetchMs={REFRESH_MS}
        empty="Nothing has been sent yet."
        columns={[
          { title: 'Event', cell: ({ type }) => type },
          { title: 'Time', wide: true, cell: ({ created_at }) => format.ago(created_at) },
          {
            title: 'Status',
            cell: ({ status, error }) => [sentence(status), error].filter(Boolean).join(': '),
          },
          {
            title: 'Actions',
            right: true,
            cell: ({ id }) =>
              mayChange && (
                <Button
                  variant="subtle"
                  size="xs"
                  onClick={() => resend.mutate({ webhook_id, delivery_id: id })}
                >
                  Send again
                </Button>
              ),
          },
        ]}
      />
    </>
  );
}
