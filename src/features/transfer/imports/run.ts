import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { OperatorError } from '../../../domain/errors.js';
import { SECOND } from '../../../domain/time.js';
import { writeWhole } from '../../../platform/files.js';
import type { Services } from '../../../platform/services.js';
import { INSTALL_USER_ID } from '../../accounts/index.js';
import { ImportRun } from './engine.js';
import { isDatabaseUrl, openDatabase, openFile, type Source } from './formats.js';
import { type Import, ImportChoices } from './schema.js';
import {
  createImport,
  type ImportRow,
  loadImport,
  toImport,
  uploadPath,
  whileHoldingImport,
} from './store.js';

export interface RunOptions {
  timezone?: string | undefined;
  dateOrder?: string | undefined;
  vin?: string | undefined;
  currency?: string | undefined;
  dryRun?: boolean | undefined;
  onProgress?: ((fraction: number) => void) | undefined;
}

function checkChoices({ timezone, dateOrder, vin, currency }: RunOptions): ImportChoices {
  const { data, error } = ImportChoices.safeParse({
    timezone,
    date_order: dateOrder,
    vin: vin?.toUpperCase(),
    currency: currency?.toUpperCase(),
  });
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => `--${path.join().replace('_', '-')}: ${message}.`);
  throw new OperatorError(faults.join(' '));
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

async function runSource(
  services: Services,
  source: Source,
  identity: { name: string; hash: string },
  options: RunOptions,
): Promise<Import> {
  const { db, clock } = services;
  const choices = checkChoices(options);
  const dryRun = options.dryRun === true;
  const [interrupted] = await db.query<ImportRow>(
    `select * from imports where content_hash = $1 and options = $2 and dry_run = $3
       and status in ('pending', 'running', 'failed') order by id desc limit 1`,
    [identity.hash, JSON.stringify(choices), dryRun],
  );
  const { id } =
    interrupted ??
    (await createImport(services, {
      owner_id: INSTALL_USER_ID,
      name: identity.name,
      format: source.format,
      dry_run: dryRun,
      options: choices,
      content_hash: identity.hash,
      stored_file: null,
    }));
  const attempt = async (row: ImportRow): Promise<void> => {
    if (row.status.startsWith('undo'))
      throw new OperatorError(`Import ${id} was undone meanwhile. Run it again.`);
    if (row.status !== 'completed')
      await new ImportRun(services, row, { caller: null, onProgress: options.onProgress }).run(source);
  };
  // The lease of a process that crashed lasts a few seconds more.
  while (!(await whileHoldingImport(services, id, attempt))) await clock.sleep(SECOND);
  return toImport(await loadImport(db, id));
}

/**
 * Imports a file or a TeslaMate database for the install, and waits for the history that follows. It resumes an
 * unfinished import of the same content and options. Throws OperatorError when the source cannot be read.
 */
export async function runImport(
  services: Services,
  pathOrUrl: string,
  options: RunOptions = {},
): Promise<Import> {
  if (isDatabaseUrl(pathOrUrl)) {
    const source = openDatabase(pathOrUrl);
    return runSource(services, source, { name: source.name, hash: source.name }, options);
  }
  const name = basename(pathOrUrl);
  const kind = await stat(pathOrUrl).catch(() => null);
  if (!kind || kind.isFile() || kind.isDirectory()) {
    const source = await openFile(services, pathOrUrl, pathOrUrl);
    return runSource(services, source, { name, hash: await hashOf(pathOrUrl) }, options);
  }
  // A pipe can be read only once.
  const copy = uploadPath(services, randomUUID());
  try {
    const { sha256 } = await writeWhole(copy, createReadStream(pathOrUrl));
    return await runSource(
      services,
      await openFile(services, copy, pathOrUrl),
      { name, hash: sha256 },
      options,
    );
  } finally {
    await rm(copy, { force: true });
  }
}
