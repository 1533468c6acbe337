import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Roles } from './roles.js';

/** Starts a role of `roles.ts` in a process of its own. It takes one call at a time. */
export async function startRole<Role extends keyof Roles>(role: Role, ...args: Parameters<Roles[Role]>) {
  const child = fork(new URL('./roles.ts', import.meta.url), [role, ...args]);
  const exited = once(child, 'exit');
  const answer = async () => {
    const died = exited.then(() => Promise.reject(new Error(`The ${role} process ended early.`)));
    const [{ result }] = await Promise.race([once(child, 'message'), died]);
    return result;
  };
  await answer();
  return {
    call(method: keyof Awaited<ReturnType<Roles[Role]>>, argument?: unknown) {
      child.send({ method, argument });
      return answer();
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
