import { spawnSync } from 'node:child_process';
import { launch } from '../support/process.js';
import { dataFolder, unprivileged } from '../support/servers.js';

export type SmallDisk = NonNullable<Awaited<ReturnType<typeof mountSmallDisk>>>;

/**
 * A tmpfs that PostgreSQL's user owns. It is mounted in a namespace of its own, which needs no root and
 * ends with its process. Null where the system allows no such namespace.
 */
export async function mountSmallDisk() {
  const folder = dataFolder('disk');
  const owner = unprivileged(folder);
  const script =
    'mount -t tmpfs -o size=64m tmpfs "$0" && mkdir "$0/tables" && echo mounted && exec sleep infinity';
  const holder = launch('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder], owner);
  if (!(await holder.line(/^mounted$/).catch(() => false))) return null;
  const root = `/proc/${holder.pid}/root${folder}`;
  const run = (command: string, ...args: string[]) =>
    spawnSync(command, args, { ...owner, env: { PATH: process.env.PATH, LC_ALL: 'C' }, encoding: 'utf8' });
  return {
    tables: `${root}/tables`,
    fill() {
      const { stderr } = run('dd', 'if=/dev/zero', `of=${root}/ballast`, 'bs=1M', 'count=65');
      if (!stderr.includes('No space left')) throw new Error(`The disk did not fill: ${stderr}`);
    },
    free: () => void run('rm', `${root}/ballast`),
    unmount: () => holder.kill(),
  };
}
