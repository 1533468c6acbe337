import { createHash, randomBytes } from 'node:crypto';
import { link, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { codeOf, messageOf, OperatorError } from '../domain/errors.js';

const NO_ROOM = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);

/** For `catch`. */
export function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null;
  throw error;
}

/** Makes a new file's name durable. Windows cannot sync a folder. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Whole, durable and for its owner alone. Without `replace`, a file that exists stays, and the error is EEXIST. */
export async function writeSecretFile(
  path: string,
  text: string,
  { replace }: { replace: boolean },
): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.partial`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await (replace ? rename : link)(draft, path);
    await syncFolder(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes under another name and renames at the end, so that a file at `path` is always a whole one. */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<Uint8Array | string>,
): Promise<{ size: number; sha256: string }> {
  const explain = (error: NodeJS.ErrnoException): never => {
    const cause = NO_ROOM.has(error.code ?? '') ? 'the disk is full' : messageOf(error);
    throw new OperatorError(`Cannot write ${path}: ${cause}.`);
  };
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  await mkdir(dirname(path), { recursive: true }).catch(explain);
  const file = await open(partial, 'wx', 0o600).catch(explain);
  try {
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of chunks) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      hash.update(bytes);
      size += bytes.length;
      await file.writeFile(bytes).catch(explain);
    }
    await file.sync().catch(explain);
    await rename(partial, path).catch(explain);
    await syncFolder(dirname(path)).catch(explain);
    return { size, sha256: hash.digest('hex') };
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
