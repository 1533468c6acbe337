import { Button, Group, Text } from '@mantine/core';
import type { OidcIdentity } from '@voltrail/client';
import { useEffect } from 'react';
import { ConfirmButton, Loaded, Panel, toast, useAction, useApi, useFormat, useMe } from '../../kit';
import { ProviderSettings } from './ProviderSettings';
import { leaveForProvider } from './ProviderTrip';

const LINKED = '#linked';

export function ProviderPanel() {
  const provider = useApi('signIn.options').data?.provider;
  const identities = useApi('oidc.identities');
  const link = useAction('oidc.beginLink');
  const isAdmin = useMe()?.role === 'admin';
  useEffect(() => {
    if (location.hash !== LINKED) return;
    history.replaceState(null, '', location.pathname);
    toast('Your account is linked');
  }, []);
  if (!provider && !isAdmin && !identities.data?.length) return null;
  const mayLink = provider && identities.data?.every(({ current }) => !current);
  return (
    <Panel
      title="Sign-in provider"
      actions={
        mayLink && (
          <Button
            loading={link.isPending}
            onClick={() =>
              link.mutate({}, { onSuccess: ({ url }) => leaveForProvider(url, location.pathname + LINKED) })
            }
          >
            Link your account
          </Button>
        )
      }
    >
      <Text size="sm">
        {provider
          ? `A linked account at ${provider} signs you in here. Voltrail then asks for no two-factor code, so turn that on at ${provider}.`
          : 'People can sign in with an account that they have elsewhere, such as at Google, Authentik or Keycloak. No provider is set up.'}
      </Text>
      <Loaded query={identities}>
        {(all) => all.map((identity) => <Linked key={identity.id} identity={identity} provider={provider} />)}
      </Loaded>
      {isAdmin && <ProviderSettings />}
    </Panel>
  );
}

function Linked({ identity, provider }: { identity: OidcIdentity; provider?: string | null }) {
  const { id, issuer, label, current, created_at } = identity;
  const format = useFormat();
  const unlink = useAction('oidc.unlink', { success: 'The account was unlinked' });
  return (
    <Group justify="space-between" gap="xs">
      <div style={{ overflowWrap: 'anywhere' }}>
        <Text fw={500}>{label ?? `Your account at ${current ? provider : issuer}`}</Text>
        <Text size="sm" c="dimmed">
          Linked {format.date(created_at)}.{!current && ' Its provider is no longer in use here.'}
        </Text>
      </div>
      <ConfirmButton
        danger
        question="Unlink this account? It will no longer sign you in."
        loading={unlink.isPending}
        onConfirm={() => unlink.mutate({ oidc_identity_id: id })}
      >
        Unlink
      </ConfirmButton>
    </Group>
  );
}
