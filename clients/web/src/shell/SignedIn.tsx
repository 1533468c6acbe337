import { useIsMutating } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { namesNobody, useApi } from '../kit';

function leaveToSignIn(): void {
  const next = location.pathname + location.search + location.hash;
  location.replace(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
}

/** Holds the app back until the server has said who this is, and leaves for the sign-in page once it is nobody. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const me = useApi('users.me');
  const refused = namesNobody(me.error);
  const options = useApi('signIn.options', {}, { enabled: refused });
  // Turning sign-in on refuses this browser until the reply brings its cookie.
  const settled = useIsMutating() === 0 && !me.isFetching;
  const out = refused && settled && options.data?.mode === 'login';
  useEffect(() => {
    if (out) leaveToSignIn();
  }, [out]);
  const undecided = !me.isFetched || (refused && !me.data && !options.isFetched);
  return out || undecided ? null : children;
}
