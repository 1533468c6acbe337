import { Badge, Code, Text } from '@mantine/core';
import type { ApiKey, CreatedApiKey, KeyScope, Role } from '@voltrail/client';
import { useState } from 'react';
import { ConfirmButton, FormButton, PagedTable, Panel, useAction, useFormat, VehicleNames } from '../../kit';
import { ShownOnce } from './ShownOnce';

const DAY_MS = 86_400_000;
const LIFETIMES = [7, 30, 90, 365].map((days) => ({ value: days, label: `${days} days` }));
const SCOPES: Record<Role, KeyScope[]> = {
  viewer: ['read'],
  member: ['read', 'write', 'command'],
  admin: ['read', 'write', 'command', 'ingest'],
};

export function ApiKeys({ role }: { role: Role }) {
  const format = useFormat();
  const create = useAction('apiKeys.create');
  const [created, setCreated] = useState<CreatedApiKey | null>(null);

  return (
    <Panel
      title="API keys"
      actions={
        <FormButton
          label="New key"
          fields={[
            { name: 'name', label: 'Name', type: 'text', required: true },
            {
              name: 'scopes',
              label: 'Scopes',
              type: 'multi',
              required: true,
              hint: 'No scope implies another',
              options: SCOPES[role].map((scope) => ({ value: scope, label: scope })),
            },
            {
              name: 'vehicle_ids',
              label: 'Vehicles',
              type: 'vehicles',
              hint: 'Empty means all of yours',
            },
            {
              name: 'lifetime_days',
              label: 'Expires after',
              type: 'select',
              options: LIFETIMES,
              hint: 'Empty means never',
            },
          ]}
          initial={{ scopes: ['read'] }}
          submitLabel="Create key"
          onSubmit={async ({ lifetime_days, ...key }) => {
            const expires_at = lifetime_days
              ? new Date(Date.now() + lifetime_days * DAY_MS).toISOString()
              : null;
            setCreated(await create.mutateAsync({ ...key, expires_at }));
          }}
        />
      }
    >
      {created && (
        <ShownOnce title={`Key “${created.name}”`} secret={created.key} onDone={() => setCreated(null)} />
      )}
      <PagedTable
        label="API keys"
        path="apiKeys.list"
        filter={{}}
        empty="No keys yet. A key lets a script or another app call the API in your name."
        columns={[
          {
            title: 'Key',
            cell: (key) => (
              <>
                <Text size="sm">{key.name}</Text>
                <Code>{key.key_prefix}…</Code>
              </>
            ),
          },
          { title: 'Scopes', wide: true, cell: (key) => key.scopes.join(', ') },
          {
            title: 'Vehicles',
            wide: true,
            cell: (key) => (key.vehicle_ids ? <VehicleNames ids={key.vehicle_ids} /> : 'All'),
          },
          {
            title: 'Last used',
            wide: true,
            cell: (key) => (key.last_used_at ? format.ago(key.last_used_at) : 'Never'),
          },
          {
            title: 'Expires',
            wide: true,
            cell: (key) => (key.expires_at ? format.date(key.expires_at) : 'Never'),
          },
          { title: 'Status', cell: (key) => <KeyStatus apiKey={key} /> },
          { title: 'Actions', right: true, cell: (key) => <KeyAction apiKey={key} /> },
        ]}
      />
    </Panel>
  );
}

function KeyStatus({ apiKey }: { apiKey: ApiKey }) {
  if (apiKey.revoked) return <Badge color="red">Revoked</Badge>;
  if (apiKey.expires_at && Date.parse(apiKey.expires_at) <= Date.now())
    return <Badge color="gray">Expired</Badge>;
  return <Badge color="green">Active</Badge>;
}

function KeyAction({ apiKey }: { apiKey: ApiKey }) {
  const revoke = useAction('apiKeys.revoke', { success: 'Key revoked' });
  const remove = useAction('apiKeys.delete', { success: 'Key deleted' });
  const action = apiKey.revoked ? remove : revoke;
  return (
    <ConfirmButton
      danger
      question={
        apiKey.revoked ? `Delete ${apiKey.name}?` : `Revoke ${apiKey.name}? Whatever uses it stops working.`
      }
      loading={action.isPending}
      onConfirm={() => action.mutate({ api_key_id: apiKey.id })}
    >
      {apiKey.revoked ? 'Delete' : 'Revoke'}
    </ConfirmButton>
  );
}
