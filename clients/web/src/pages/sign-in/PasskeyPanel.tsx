import { Group, Text } from '@mantine/core';
import { type PublicKeyCredentialCreationOptionsJSON, startRegistration } from '@simplewebauthn/browser';
import type { Passkey } from '@voltrail/client';
import { ConfirmButton, FormButton, Loaded, Panel, useAction, useApi, useFormat } from '../../kit';
import { passkeyObstacle, passkeyProblem } from './PasskeySupport';

const NAME = [
  { name: 'name', label: 'Name of the passkey', type: 'text', required: true, hint: 'Such as "My phone"' },
] as const;

export function PasskeyPanel() {
  const passkeys = useApi('passkeys.list');
  const begin = useAction('passkeys.beginAdding', { quiet: true });
  const add = useAction('passkeys.add', { success: 'The passkey was added', quiet: true });
  const obstacle = passkeyObstacle();

  async function create({ name }: { name: string }): Promise<void> {
    const { options } = await begin.mutateAsync({});
    // biome-ignore lint/nursery/noUnsafeTypeAssertion: the library's server half made these options
    const optionsJSON = options as PublicKeyCredentialCreationOptionsJSON;
    const credential = await startRegistration({ optionsJSON }).catch((error) => {
      throw new Error(passkeyProblem(error));
    });
    await add.mutateAsync({ name, credential });
  }

  return (
    <Panel
      title="Passkeys"
      actions={
        !obstacle && (
          <FormButton label="Add a passkey" fields={NAME} submitLabel="Continue" onSubmit={create} />
        )
      }
    >
      <Text size="sm">
        {obstacle ??
          "Sign in with your device's fingerprint, face or PIN, with no name, password or code to type."}
      </Text>
      <Loaded query={passkeys} empty="You have no passkeys.">
        {(all) => all.map((passkey) => <PasskeyRow key={passkey.id} passkey={passkey} />)}
      </Loaded>
    </Panel>
  );
}

function PasskeyRow({ passkey: { id, name, host, created_at, last_used_at } }: { passkey: Passkey }) {
  const format = useFormat();
  const rename = useAction('passkeys.rename', { quiet: true });
  const remove = useAction('passkeys.remove', { success: 'The passkey was removed' });
  return (
    <Group justify="space-between" gap="xs">
      <div style={{ overflowWrap: 'anywhere' }}>
        <Text fw={500}>{name}</Text>
        <Text size="sm" c="dimmed">
          Added {format.date(created_at)}.{' '}
          {last_used_at ? `Last used ${format.date(last_used_at)}.` : 'Never used.'}
          {host !== location.hostname && ` Works only at ${host}.`}
        </Text>
      </div>
      <Group gap="xs">
        <FormButton
          subtle
          label="Rename"
          fields={NAME}
          initial={{ name }}
          submitLabel="Save"
          onSubmit={(values) => rename.mutateAsync({ passkey_id: id, ...values })}
        />
        <ConfirmButton
          danger
          question={`Remove the passkey "${name}"? It will no longer sign you in.`}
          loading={remove.isPending}
          onConfirm={() => remove.mutate({ passkey_id: id })}
        >
          Remove
        </ConfirmButton>
      </Group>
    </Group>
  );
}
