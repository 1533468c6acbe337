import { NavLink } from '@mantine/core';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe, useSignOut } from '../kit';

export function SignOut(): ReactNode {
  const me = useMe();
  const { signOut, signingOut } = useSignOut();
  if (me?.mode !== 'login') return null;
  return (
    <NavLink
      component="button"
      label="Sign out"
      description={me.impersonated_by ?? me.subject}
      leftSection={<LogOut size={17} aria-hidden />}
      disabled={signingOut}
      onClick={signOut}
      py={6}
      bdrs="md"
      style={{ flexShrink: 0 }}
    />
  );
}
