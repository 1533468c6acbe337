import { Alert, Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { api, Form, messageOf, useApi } from '../../kit';
import { NAME } from './fields';
import { leaveForProvider } from './ProviderTrip';

type Props = {
  /** The page to show once signed in. */
  next: string;
  /** Its `subject` is null when the invited user chooses their name. */
  invitation?: { token: string; subject: string | null };
};

export function ProviderButton({ next, invitation }: Props) {
  const provider = useApi('signIn.options').data?.provider;
  const [naming, { open, close }] = useDisclosure();
  async function leave(chosen: { subject?: string }): Promise<void> {
    const { url } = await api.oidc.beginSignIn({ token: invitation?.token, ...chosen });
    leaveForProvider(url, next, invitation && `/welcome?${new URLSearchParams({ token: invitation.token })}`);
  }
  const begin = useMutation({ mutationFn: leave });
  if (!provider) return null;
  const label = `${invitation ? 'Join' : 'Sign in'} with ${provider}`;
  const press = invitation?.subject === null ? open : () => begin.mutate({});
  return (
    <>
      <Button variant="default" loading={begin.isPending} onClick={press}>
        {label}
      </Button>
      {begin.error && <Alert color="red">{messageOf(begin.error)}</Alert>}
      <Modal opened={naming} onClose={close} title={label}>
        <Form
          fields={[{ ...NAME, label: 'Your name in Voltrail' }]}
          submitLabel="Continue"
          onSubmit={leave}
        />
      </Modal>
    </>
  );
}
