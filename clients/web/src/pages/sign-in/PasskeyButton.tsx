import { Alert, Button, Text } from '@mantine/core';
import { type PublicKeyCredentialRequestOptionsJSON, startAuthentication } from '@simplewebauthn/browser';
import { useMutation } from '@tanstack/react-query';
import { api } from '../../kit';
import { passkeyObstacle, passkeyProblem } from './PasskeySupport';

async function signInByPasskey(): Promise<void> {
  const { options } = await api.passkeys.beginSignIn({});
  // biome-ignore lint/nursery/noUnsafeTypeAssertion: the library's server half made these options
  const optionsJSON = options as PublicKeyCredentialRequestOptionsJSON;
  await api.passkeys.signIn({ credential: await startAuthentication({ optionsJSON }) });
}

export function PasskeyButton({ onDone }: { onDone: () => void }) {
  const signIn = useMutation({ mutationFn: signInByPasskey, onSuccess: () => onDone() });
  const obstacle = passkeyObstacle();
  if (obstacle) {
    return (
      <Text size="sm" c="dimmed">
        {obstacle}
      </Text>
    );
  }
  return (
    <>
      <Button variant="default" loading={signIn.isPending} onClick={() => signIn.mutate()}>
        Sign in with a passkey
      </Button>
      {signIn.error && <Alert color="red">{passkeyProblem(signIn.error)}</Alert>}
    </>
  );
}
