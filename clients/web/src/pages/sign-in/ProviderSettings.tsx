import { Alert, Button, Code, CopyButton, Divider, Group, Text } from '@mantine/core';
import type { OidcProvider } from '@voltrail/client';
import { ConfirmButton, FormButton, Loaded, restUrl, useAction, useApi } from '../../kit';

const FIELDS = [
  {
    name: 'issuer',
    label: 'Address of the provider',
    type: 'text',
    required: true,
    hint: 'It may call this its issuer, such as https://accounts.google.com',
  },
  { name: 'client_id', label: 'Client ID', type: 'text', required: true },
  {
    name: 'client_secret',
    label: 'Client secret',
    type: 'password',
    hint: 'Left empty, a saved secret stays while the address and client ID do',
  },
  { name: 'name', label: 'Name on the sign-in button', type: 'text' },
] as const;

/** For admins. */
export function ProviderSettings() {
  const provider = useApi('oidc.provider');
  const address = restUrl('/auth/oidc/callback');
  return (
    <>
      <Divider label="For everybody on this server" />
      <Text size="sm">
        At the provider, add Voltrail as an OpenID Connect application with this redirect address:
      </Text>
      <Group gap="xs">
        <Code style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>{address}</Code>
        {window.isSecureContext && (
          <CopyButton value={address}>
            {({ copied, copy }) => (
              <Button size="xs" variant="subtle" onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        )}
      </Group>
      <Loaded query={provider}>{(settings) => <Settings settings={settings} />}</Loaded>
    </>
  );
}

function Settings({ settings }: { settings: OidcProvider }) {
  const { issuer, client_id, name, from_environment, dependent_users } = settings;
  const save = useAction('oidc.setProvider', { success: 'The provider was checked and saved', quiet: true });
  const remove = useAction('oidc.removeProvider', { success: 'The provider was removed' });
  return (
    <>
      {issuer && (
        <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
          The provider is {issuer}, with {client_id ? `the client ID ${client_id}` : 'no client ID yet'}.
          {dependent_users.length > 0 &&
            ` It is the only way in for ${dependent_users.join(', ')}. If it goes, they need their accounts reset.`}
        </Text>
      )}
      {from_environment.length > 0 ? (
        <Alert>
          The server's environment sets {from_environment.join(', ')}, and it wins. Change the provider there.
        </Alert>
      ) : (
        <Group gap="xs">
          <FormButton
            subtle={Boolean(issuer)}
            label={issuer ? 'Change the provider' : 'Set up a provider'}
            fields={FIELDS}
            initial={{ issuer, client_id, name }}
            submitLabel="Check and save"
            onSubmit={(values) => save.mutateAsync(values)}
          />
          {issuer && (
            <ConfirmButton
              danger
              question="Remove the provider? Nobody can sign in through it afterwards."
              loading={remove.isPending}
              onConfirm={() => remove.mutate({})}
            >
              Remove the provider
            </ConfirmButton>
          )}
        </Group>
      )}
    </>
  );
}
