import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import type { TaskNeeds, TaskRequest } from '../../src/cli/tasks/registry.js';
import { askServer, serveTasks } from '../../src/cli/tasks/remote.js';
import type { FolderLock } from '../../src/platform/folder-lock.js';

const REQUEST = { task: 'backup', args: { path: 'unused' } } as unknown as TaskRequest;
const SILENT = { print() {}, warn() {}, progress() {} };

/** A holder whose database never answers, so that its tasks stay under way. */
async function startHolder() {
  let handle = (socket: Socket): unknown => socket.destroy();
  let connection: Socket | undefined;
  const server = createServer((socket) => {
    connection = socket;
    handle(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const lock = { serve: (next: typeof handle) => (handle = next) } as unknown as FolderLock;
  const services = { clock: { now: () => 0 }, db: { query: () => new Promise(() => {}) } };
  return {
    stop: serveTasks(lock, services as unknown as TaskNeeds),
    connect: () => connect((server.address() as AddressInfo).port, '127.0.0.1'),
    die: () => connection?.destroy(),
  };
}

test('a server that dies during a command is not reported as busy', async () => {
  const holder = await startHolder();
  const socket = holder.connect().once('data', holder.die);
  await expect(askServer(socket, REQUEST, SILENT)).rejects.toThrow('stopped while it was running');
});

test('a server that is stopping takes no command', async () => {
  const holder = await startHolder();
  await holder.stop();
  expect(await askServer(holder.connect(), REQUEST, SILENT)).toBeNull();
});
