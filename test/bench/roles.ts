// A benchmark's other processes. Each is started with a role's name, and answers its parent's calls.
import { fork } from 'node:child_process';
import { once } from 'node:events';

type RoleSet = Record<string, (...args: string[]) => Promise<object>>;

/** Gives the function that starts a role of this file in a process of its own. It takes one call at a time. */
export function rolesOf<Roles extends RoleSet>(file: URL, nodeOptions: string[] = []) {
  return async <Role extends keyof Roles & string>(role: Role, ...args: Parameters<Roles[Role]>) => {
    const child = fork(file, [role, ...args], { execArgv: [...process.execArgv, ...nodeOptions] });
    const exited = once(child, 'exit');
    const answer = async () => {
      const died = exited.then(() => Promise.reject(new Error(`The ${role} process ended early.`)));
      const [{ result }] = await Promise.race([once(child, 'message'), died]);
      return result;
    };
    await answer();
    return {
      pid: child.pid as number,
      call(method: keyof Awaited<ReturnType<Roles[Role]>>, argument?: unknown) {
        child.send({ method, argument });
        return answer();
      },
      async stop() {
        child.kill();
        await exited;
      },
    };
  };
}

/** The other end, for the file of roles to call. */
export async function playRole(roles: RoleSet): Promise<void> {
  const [role = '', ...args] = process.argv.slice(2);
  const methods = (await roles[role]?.(...args)) as Record<string, (argument: unknown) => unknown>;
  process.on('message', async ({ method, argument }: { method: string; argument: unknown }) => {
    process.send?.({ result: await methods[method]?.(argument) });
  });
  process.on('disconnect', () => process.exit());
  process.send?.({});
}
