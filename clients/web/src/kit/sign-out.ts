import { useMutation } from '@tanstack/react-query';
import { api } from './api';
import { messageOf } from './refusals';
import { toast } from './toasts';

/** Loads the sign-in page afresh, so that nothing of this user stays in the browser's memory. */
export function useSignOut(): { signOut(): void; signingOut: boolean } {
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.signIn.signOut({}),
    // Stays pending while the page unloads, so that nothing else decides where to go.
    onSuccess: () => new Promise(() => location.replace('/sign-in')),
    onError: (error) => toast(messageOf(error), 'error'),
  });
  return { signOut: () => mutate(), signingOut: isPending };
}
