import { OperatorError } from '../../domain/errors.js';
import { type Accounts, userNamed } from '../../features/accounts/index.js';
import { authMode } from '../../platform/config/index.js';
import type { Platform } from '../../platform/platform.js';
import type { Output } from './task.js';

export async function resetUserTask(
  needs: Pick<Platform, 'db' | 'config'> & Pick<Accounts, 'invitations' | 'links'>,
  { name }: { name: string },
  output: Output,
): Promise<number> {
  const { config, db, invitations, links } = needs;
  const user = await userNamed(needs, db, name);
  if (!user) throw new OperatorError(`No user is called ${name}. An admin sees the names under Access.`);
  const { token } = await invitations.reset(null, user.id);
  output.print(
    `${user.subject} is signed out everywhere, and has no password, two-factor codes or passkeys.`,
  );
  output.print('To choose a new password, open this link within a day. It works once:');
  output.print(links.urlOf(token));
  if (authMode(config) !== 'login') output.warn('The link works only while the server has AUTH_MODE=login.');
  return 0;
}
