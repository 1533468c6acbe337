import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { messageOf, OperatorError } from '../../domain/errors.js';
import type { Config } from '../../platform/config/index.js';
import { connectToHolder, type FolderLock } from '../../platform/folder-lock.js';
import { type TaskNeeds, type TaskRequest, taskNamed } from './registry.js';
import type { Output } from './task.js';

// Only one process can open the embedded database, so the server runs subcommands for the others. They
// speak JSON lines over the folder's lock socket, which only those who may write to the data can open.

type Reply =
  | { started: true }
  | { print: string }
  | { warn: string }
  | { progress: [string, number] }
  | { exit: number };

async function answer(socket: Socket, line: string, needs: TaskNeeds): Promise<void> {
  const send = (reply: Reply): void => void socket.write(`${JSON.stringify(reply)}\n`);
  try {
    const { task, args }: TaskRequest = JSON.parse(line);
    const output: Output = {
      print: (print) => send({ print }),
      warn: (warn) => send({ warn }),
      progress: (...progress) => send({ progress }),
    };
    send({ started: true });
    send({ exit: await taskNamed(task)(needs, args, output) });
  } catch (error) {
    send({ warn: messageOf(error) });
    send({ exit: 1 });
  }
  socket.end();
}

/** Returns the function that stops serving and waits for the tasks under way. */
export function serveTasks(lock: FolderLock, needs: TaskNeeds): () => Promise<void> {
  const running = new Set<Promise<void>>();
  lock.serve((socket) => {
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .once('line', (line) => {
        const task = answer(socket, line, needs).finally(() => running.delete(task));
        running.add(task);
      });
  });
  return async () => {
    lock.serve((socket) => socket.destroy());
    await Promise.all(running);
  };
}

const CUT_SHORT =
  'The server stopped while it was running this command. Run it again: an import continues where it was, and a restore happened either wholly or not at all.';

/** The exit code, or null when the holder hung up without starting. Throws when it hung up later. */
export function askServer(socket: Socket, request: TaskRequest, output: Output): Promise<number | null> {
  return new Promise((resolve, reject) => {
    let started = false;
    const hungUp = (): void => (started ? reject(new OperatorError(CUT_SHORT)) : resolve(null));
    socket.on('close', hungUp).write(`${JSON.stringify(request)}\n`);
    createInterface({ input: socket })
      .on('error', hungUp)
      .on('line', (line) => {
        const reply: Reply = JSON.parse(line);
        if ('started' in reply) started = true;
        else if ('print' in reply) output.print(reply.print);
        else if ('warn' in reply) output.warn(reply.warn);
        else if ('progress' in reply) output.progress(...reply.progress);
        else resolve(reply.exit);
      });
  });
}

/** Hands the task to the process that holds the embedded database. The exit code, or null when none holds it. */
export async function runInHolder(
  config: Config,
  request: TaskRequest,
  output: Output,
): Promise<number | null> {
  const holder = config.DATABASE_URL ? null : await connectToHolder(config.DATA_DIR).catch(() => null);
  if (!holder) return null;
  const exitCode = await askServer(holder, request, output);
  if (exitCode !== null) return exitCode;
  throw new OperatorError(
    `The process that holds ${config.DATA_DIR} is busy or stopping. Try again shortly.`,
  );
}
