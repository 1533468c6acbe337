import { Alert, Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { api, FormButton, messageOf, useApi } from '../../kit';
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
  async function leave(chosen: { subject?: string }): Promise<void> {
    const { url } = await api.oidc.beginSignIn({ token: invitation?.token, ...chosen });
    leaveForProvider(url, next, invitation && `/welcome?${new URLSearchParams({ token: invitation.token })}`);
  }
  const begin = useMutation({ mutationFn: leave });
  if (!provider) return null;
  const label = `${invitation ? 'Join' : 'Sign in'} with ${provider}`;
  if (invitation?.subject === null) {
    const name = { ...NAME, label: 'Your name in Voltrail' };
    return <FormButton label={label} fields={[name]} submitLabel="Continue" onSubmit={leave} />;
  }
  return (
    <>
      <Button variant="default" loading={begin.isPending} onClick={() => begin.mutate({})}>
        {label}
      </Button>
      {begin.error && <Alert color="red">{messageOf(begin.error)}</Alert>}
    </>
  );
}
