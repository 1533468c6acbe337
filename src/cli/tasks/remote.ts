import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { messageOf } from '../../domain/errors.js';
import type { FolderLock } from '../../platform/folder-lock.js';
import type { Services } from '../../platform/services.js';
import { type TaskRequest, taskNamed } from './registry.js';
import type { Output } from './task.js';

// Only one process can open the embedded database, so the server runs subcommands for the others. They
// speak JSON lines over the folder's lock socket, which only those who may write to the data can open.

type Reply = { print: string } | { warn: string } | { progress: [string, number] } | { exit: number };

async function answer(socket: Socket, line: string, services: Services): Promise<void> {
  const send = (reply: Reply): void => void socket.write(`${JSON.stringify(reply)}\n`);
  try {
    const { task, args }: TaskRequest = JSON.parse(line);
    const output: Output = {
      print: (print) => send({ print }),
      warn: (warn) => send({ warn }),
      progress: (...progress) => send({ progress }),
    };
    send({ exit: await taskNamed(task)(services, args, output) });
  } catch (error) {
    send({ warn: messageOf(error) });
    send({ exit: 1 });
  }
  socket.end();
}

/** Returns the function that stops serving and waits for the tasks under way. */
export function serveTasks(lock: FolderLock, services: Services): () => Promise<void> {
  const running = new Set<Promise<void>>();
  lock.serve((socket) => {
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .once('line', (line) => {
        const task = answer(socket, line, services).finally(() => running.delete(task));
        running.add(task);
      });
  });
  return async () => {
    lock.serve((socket) => socket.destroy());
    await Promise.all(running);
  };
}

/** The exit code, or null when the holder hung up without finishing. */
export function askServer(socket: Socket, request: TaskRequest, output: Output): Promise<number | null> {
  return new Promise((resolve) => {
    socket.on('close', () => resolve(null)).write(`${JSON.stringify(request)}\n`);
    createInterface({ input: socket })
      .on('error', () => resolve(null))
      .on('line', (line) => {
        const reply: Reply = JSON.parse(line);
        if ('print' in reply) output.print(reply.print);
        else if ('warn' in reply) output.warn(reply.warn);
        else if ('progress' in reply) output.progress(...reply.progress);
        else resolve(reply.exit);
      });
  });
}
