import { Alert, Button } from '@mantine/core';
import { useEffect } from 'react';
import { useParam } from '../../kit';
import { Doorway } from './Doorway';
import { returnFromProvider } from './ProviderTrip';

const FAILURES = new Map(
  Object.entries({
    OIDC_DENIED: 'The sign-in was cancelled, or the provider did not allow it.',
    OIDC_NOT_LINKED:
      'That account is not linked to anybody here. Sign in another way and link it on your account page, or ask an admin for an invitation.',
    OIDC_ALREADY_LINKED: 'That account is linked to a user here already, or you have linked another.',
    OIDC_STATE_INVALID:
      'This sign-in took too long, was finished already, or was begun in another browser. Please start again.',
    OIDC_NOT_CONFIGURED: 'The provider is no longer in use here.',
    OIDC_CLIENT_REFUSED:
      "The provider does not recognise this server. An admin must check Voltrail's client ID and secret.",
    OIDC_PROVIDER_UNUSABLE:
      "The provider could not be reached, or its answer could not be trusted. Try again. If it goes on, an admin finds the reason in the server's log.",
    LINK_INVALID: 'The invitation was used already, has expired or was withdrawn. Ask for a new one.',
    NAME_TAKEN: 'Somebody has taken that name meanwhile. Go back and choose another.',
    RATE_LIMITED: 'Too many tries. Wait a minute, then try again.',
  }),
);

/** Where the provider's answer leads. */
export default function ProviderReturn() {
  const [outcome] = useParam('outcome');
  useEffect(() => {
    if (outcome === 'ok') returnFromProvider(true);
  }, [outcome]);
  if (outcome === 'ok') return null;
  return (
    <Doorway title="That did not work">
      <Alert color="red">{FAILURES.get(outcome) ?? 'Something went wrong. Please start again.'}</Alert>
      <Button onClick={() => returnFromProvider(false)}>Go back</Button>
    </Doorway>
  );
}
