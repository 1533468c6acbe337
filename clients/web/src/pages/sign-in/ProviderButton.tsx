import { Alert, Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { Input } from '@voltrail/client';
import { api, messageOf, useApi } from '../../kit';
import { leaveForProvider } from './ProviderTrip';

type Props = {
  /** The page to show once signed in. */
  next?: string;
  invitation?: Input<'oidc.beginSignIn'>;
};

export function ProviderButton({ next = '/', invitation }: Props) {
  const provider = useApi('signIn.options').data?.provider;
  const begin = useMutation({
    mutationFn: () => api.oidc.beginSignIn(invitation ?? {}),
    onSuccess: ({ url }) => leaveForProvider(url, next),
  });
  if (!provider) return null;
  return (
    <>
      <Button variant="default" loading={begin.isPending} onClick={() => begin.mutate()}>
        {invitation ? 'Join' : 'Sign in'} with {provider}
      </Button>
      {begin.error && <Alert color="red">{messageOf(begin.error)}</Alert>}
    </>
  );
}
