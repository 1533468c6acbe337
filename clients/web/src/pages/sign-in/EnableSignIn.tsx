import { Form, useAction } from '../../kit';
import { NAME, NEW_PASSWORD } from './fields';

/** Makes the first admin, turns sign-in on, and signs this browser in. */
export function EnableSignIn({ onDone }: { onDone?: () => void }) {
  const enable = useAction('signIn.enable', { success: 'Sign-in is on, and you are signed in', quiet: true });
  return (
    <Form
      fields={[NAME, NEW_PASSWORD]}
      submitLabel="Turn on sign-in"
      onSubmit={(values) => enable.mutateAsync(values).then(() => onDone?.())}
    />
  );
}
