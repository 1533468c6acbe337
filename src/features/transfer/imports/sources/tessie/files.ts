import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../../../../../domain/errors.js';
import { filesInZip, findCsvHeader, type PackedFile, readHead } from '../../../../../signals/files/index.js';
import { isListHeader } from './lists.js';
import { isStatesHeader } from './readings.js';

/** One of the CSV files of an export. */
export interface Table {
  source: string | PackedFile;
  /** Its path within the folder or archive, or empty for a file that came alone. */
  inner: string;
  size: number;
  header: string[];
}

/** What macOS adds to an archive starts with a dot, or stands in a folder of its own. */
const CSV_FILE = /^(?!.*__MACOSX\/)(.*\/)?[^./][^/]*\.csv$/i;
const ZIP = Buffer.from('PK\x03\x04');
const VIN_IN_NAME = /(?<![a-z\d])(?=\d*[a-z])[a-hj-npr-z\d]{13}\d{4}(?![a-z\d])/gi;

export const isTessieHeader = (header: string[]): boolean => isStatesHeader(header) || isListHeader(header);

type File = Omit<Table, 'header'>;

async function filesInFolder(path: string): Promise<File[]> {
  const files: File[] = [];
  for (const inner of await readdir(path)) {
    const source = join(path, inner);
    const kind = CSV_FILE.test(inner) ? await stat(source) : null;
    if (kind?.isFile()) files.push({ source, inner, size: kind.size });
  }
  return files;
}

/** The CSV files of a folder or a zip archive. Null for any other file. */
async function bundledAt(path: string): Promise<File[] | null> {
  if ((await stat(path).catch(() => null))?.isDirectory()) return filesInFolder(path);
  if (!(await readHead(path)).bytes.subarray(0, ZIP.length).equals(ZIP)) return null;
  return (await filesInZip(path))
    .map((source) => ({ source, inner: source.path.slice(path.length + 1), size: source.size }))
    .filter(({ inner }) => CSV_FILE.test(inner));
}

async function headerOf({ source, size }: File): Promise<string[] | undefined> {
  return size === 0 ? undefined : findCsvHeader((await readHead(source)).text, isTessieHeader)?.columns;
}

/** Whether it is a folder or a zip archive with any of Tessie's tables. */
export async function bundlesTessie(path: string): Promise<boolean> {
  for (const file of (await bundledAt(path)) ?? []) if (await headerOf(file)) return true;
  return false;
}

/** Tessie's tables in a folder, an archive or a single file, and the names of the CSV files that are not its. */
export async function tablesAt(path: string): Promise<{ tables: Table[]; others: string[] }> {
  const files = (await bundledAt(path)) ?? [{ source: path, inner: '', size: (await stat(path)).size }];
  const [tables, others]: [Table[], string[]] = [[], []];
  for (const file of files.sort((a, b) => (a.inner < b.inner ? -1 : 1))) {
    const header = await headerOf(file);
    if (header) tables.push({ ...file, header });
    else others.push(file.inner);
  }
  return { tables, others };
}

/** No file holds the VIN. It is the last one in the table's path, as the user knows that. */
export function namedVin({ inner }: Table, name: string): string | undefined {
  return `${name}/${inner}`.match(VIN_IN_NAME)?.at(-1)?.toUpperCase();
}

export function vinMissing(): never {
  throw new OperatorError(
    "Tessie's files do not say which car they are of, and no VIN is in their name or their folder's. Name the car with --vin (API: vin).",
  );
}
