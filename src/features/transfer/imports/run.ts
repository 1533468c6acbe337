import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { OperatorError } from '../../../domain/errors.js';
import { SECOND } from '../../../domain/time.js';
import { defined } from '../../../platform/database/index.js';
import { writeWhole } from '../../../platform/files.js';
import { INSTALL_USER_ID } from '../../accounts/index.js';
import { ImportEntity } from '../entities.js';
import type { ImportNeeds } from '../needs.js';
import { ImportRun } from './engine.js';
import { isDatabaseUrl, openDatabase, openFile, type Source } from './formats.js';
import { type Import, ImportChoices } from './schema.js';
import { createImport, type ImportRow, loadImport, uploadPath, whileHoldingImport } from './store.js';

export interface RunOptions {
  timezone?: string | undefined;
  dateOrder?: string | undefined;
  vin?: string | undefined;
  currency?: string | undefined;
  replace?: boolean | undefined;
  dryRun?: boolean | undefined;
  onProgress?: ((fraction: number) => void) | undefined;
}

function checkChoices({ timezone, dateOrder, vin, currency, replace }: RunOptions): ImportChoices {
  const { data, error } = ImportChoices.safeParse({
    timezone,
    date_order: dateOrder,
    vin: vin?.toUpperCase(),
    currency: currency?.toUpperCase(),
    replace,
  });
  if (data) return defined(data);
  const faults = error.issues.map(({ path, message }) => `--${path.join().replace('_', '-')}: ${message}.`);
  throw new OperatorError(faults.join(' '));
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  const names = (await stat(path)).isDirectory() ? (await readdir(path)).sort() : [''];
  for (const file of names.map((name) => join(path, name))) {
    if (!(await stat(file)).isFile()) continue;
    for await (const chunk of createReadStream(file)) hash.update(chunk);
  }
  return hash.digest('hex');
}

async function runSource(
  needs: ImportNeeds,
  source: Source,
  identity: { name: string; hash: string },
  options: RunOptions,
): Promise<Import> {
  const { db, clock } = needs;
  const choices = checkChoices(options);
  const content = { content_hash: identity.hash, dry_run: options.dryRun === true };
  const unfinished = await db
    .em()
    .find(
      ImportEntity,
      { ...content, status: ['pending', 'running', 'failed'] },
      { orderBy: { id: 'desc' } },
    );
  const { id } =
    unfinished.find((row) => isDeepStrictEqual(row.options, choices)) ??
    (await createImport(needs, {
      owner_id: INSTALL_USER_ID,
      name: identity.name,
      format: source.format,
      options: choices,
      ...content,
    }));
  const attempt = async (row: ImportRow, signal: AbortSignal): Promise<void> => {
    if (row.status.startsWith('undo'))
      throw new OperatorError(`Import ${id} was undone meanwhile. Run it again.`);
    if (row.status !== 'completed')
      await new ImportRun(needs, row, { caller: null, signal, onProgress: options.onProgress }).run(source);
  };
  // The lease of a process that crashed lasts a few seconds more.
  while (!(await whileHoldingImport(needs, id, attempt))) await clock.sleep(SECOND);
  return loadImport(db, id);
}

/**
 * Imports a file, a folder of Tessie's or a TeslaMate database for the install, and waits for the history that follows. It resumes an
 * unfinished import of the same content and options. Throws OperatorError when the source cannot be read.
 */
export async function runImport(
  needs: ImportNeeds,
  pathOrUrl: string,
  options: RunOptions = {},
): Promise<Import> {
  if (isDatabaseUrl(pathOrUrl)) {
    const source = openDatabase(pathOrUrl);
    return runSource(needs, source, { name: source.name, hash: source.name }, options);
  }
  const name = basename(pathOrUrl);
  const kind = await stat(pathOrUrl).catch(() => null);
  if (!kind || kind.isFile() || kind.isDirectory()) {
    const source = await openFile(needs, pathOrUrl, pathOrUrl);
    return runSource(needs, source, { name, hash: await hashOf(pathOrUrl) }, options);
  }
  // A pipe can be read only once.
  const copy = uploadPath(needs.config, randomUUID());
  try {
    const { sha256 } = await writeWhole(copy, createReadStream(pathOrUrl));
    return await runSource(needs, await openFile(needs, copy, pathOrUrl), { name, hash: sha256 }, options);
  } finally {
    await rm(copy, { force: true });
  }
}
