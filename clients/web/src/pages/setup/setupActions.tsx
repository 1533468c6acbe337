import { Alert, Anchor, Button, Code, Group, Image, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { renderSVG } from 'uqr';
import { ConfirmButton, Form, Loaded, restUrl, useAction, useApi, useVehicles } from '../../kit';

export function ApplicationStep(): ReactNode {
  const settings = [
    'VENDOR_CLIENT_ID=…',
    'VENDOR_CLIENT_SECRET=…',
    `VENDOR_REDIRECT_URI=${location.origin}/api/v1/auth/callback`,
  ];
  return (
    <>
      <Text size="sm">
        Create an application at{' '}
        <Anchor
          href="https://developer.tesla.com"
          target="_blank"
          rel="noreferrer"
          underline="always"
          inherit
        >
          developer.tesla.com
        </Anchor>
        , put these in the server's environment, and restart it.
      </Text>
      <Code block>{settings.join('\n')}</Code>
    </>
  );
}

/** Above the steps, since the step that makes the key closes as soon as it is done. */
export function SealingKeyNotice(): ReactNode {
  const file = useApi('partner.keyStatus', {}).data?.sealing_key_file;
  if (!file) return null;
  return (
    <Alert role="note" color="orange" title="Save this file" maw={820} style={{ overflowWrap: 'anywhere' }}>
      Copy <Code>{file}</Code> from the server to a safe place, apart from your backups. It opens the key to
      your cars, and no backup holds it. If it is lost, you must pair every car again.
    </Alert>
  );
}

export function KeyStep(): ReactNode {
  const status = useApi('partner.keyStatus', {});
  const generate = useAction('partner.generateKey', { success: 'Key generated' });
  return (
    <Loaded query={status}>
      {(key) =>
        key.configured ? (
          <>
            <Text size="sm">
              Tesla fetches the public key from <Code>{key.public_key_url}</Code>
            </Text>
            <Group>
              <ConfirmButton
                danger
                question="Replace the key? You must register it and pair every car again."
                loading={generate.isPending}
                onConfirm={() => generate.mutate({ overwrite: true })}
              >
                Replace key
              </ConfirmButton>
            </Group>
          </>
        ) : (
          <Group>
            <Button loading={generate.isPending} onClick={() => generate.mutate({})}>
              Generate key
            </Button>
          </Group>
        )
      }
    </Loaded>
  );
}

const REGIONS = [
  { value: 'na', label: 'North America and Asia-Pacific' },
  { value: 'eu', label: 'Europe, Middle East and Africa' },
  { value: 'cn', label: 'China' },
] as const;

export function RegistrationStep(): ReactNode {
  const register = useAction('partner.register', { success: 'Domain registered' });
  return (
    <Form
      submitLabel="Register domain"
      fields={[
        {
          name: 'domain',
          label: 'Domain',
          type: 'text',
          required: true,
          hint: 'It serves the public key over HTTPS, such as cars.example.com',
        },
        {
          name: 'region',
          label: 'Region',
          type: 'select',
          options: REGIONS,
          hint: "Leave empty for the server's region",
        },
      ]}
      onSubmit={(values) => register.mutateAsync(values)}
    />
  );
}

export function LinkStep(): ReactNode {
  return (
    <Group>
      <Button component="a" href={restUrl('/auth/login')}>
        Sign in with Tesla
      </Button>
    </Group>
  );
}

export function SyncStep(): ReactNode {
  const sync = useAction('linkedVehicles.sync', { success: 'Cars synced' });
  return (
    <Group>
      <Button loading={sync.isPending} onClick={() => sync.mutate({})}>
        Sync cars
      </Button>
    </Group>
  );
}

export function PairingStep(): ReactNode {
  const { options } = useVehicles();
  const pair = useAction('partner.pair');
  const url = pair.data?.pairing_url;
  return (
    <>
      <Form
        submitLabel="Show pairing code"
        fields={[
          {
            name: 'vehicle_id',
            label: 'Car to pair',
            type: 'select',
            options,
            hint: 'Leave empty to choose in the Tesla app',
          },
          { name: 'domain', label: 'Key domain', type: 'text', hint: 'Leave empty for the registered one' },
        ]}
        onSubmit={(values) => pair.mutateAsync(values)}
      />
      {url && (
        <Stack gap="xs">
          <Image
            w={200}
            alt="QR code of the pairing link"
            src={`data:image/svg+xml,${encodeURIComponent(renderSVG(url, { border: 4 }))}`}
          />
          <Text size="sm">
            {pair.data?.key_paired
              ? 'This car holds the key already.'
              : "Scan it with the phone that has the owner's Tesla app."}
          </Text>
          <Anchor href={url} target="_blank" rel="noreferrer" size="sm">
            {url}
          </Anchor>
        </Stack>
      )}
    </>
  );
}

export function StreamStep(): ReactNode {
  const { options } = useVehicles();
  const settings = ['FLEET_TELEMETRY_HOST=cars.example.com', 'FLEET_TELEMETRY_LISTEN=0.0.0.0:4443'];
  const subscribe = useAction('streaming.subscribe', { success: 'Streaming settings sent' });
  return (
    <>
      <Text size="sm">
        Your cars send their data straight to Voltrail, which makes its own certificate. Put these in the
        server's environment, with your own host name, and restart it. Then forward port 4443 from the
        internet to the server, past any web proxy.
      </Text>
      <Code block>{settings.join('\n')}</Code>
      <Text size="sm" c="dimmed">
        If you run Tesla's telemetry server and the bridge, set <Code>FLEET_TELEMETRY_CA_FILE</Code> in place
        of the second line.
      </Text>
      <Form
        submitLabel="Start streaming"
        fields={[{ name: 'vehicle_id', label: 'Car to stream', type: 'select', options, required: true }]}
        onSubmit={(values) => subscribe.mutateAsync(values)}
      />
    </>
  );
}
