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
const VIN_IN_NAME = /(?<![a-z\d])(?=\d*[a-z])[a-hj-npr-z\d]{13}\d{4}(?![a-z\d])/gi;

export const isTessieHeader = (header: string[]): boolean => isStatesHeader(header) || isListHeader(header);

async function filesAt(path: string): Promise<Omit<Table, 'header'>[]> {
  const kind = await stat(path);
  if (kind.isDirectory()) {
    const names = (await readdir(path)).filter((name) => CSV_FILE.test(name));
    return Promise.all(
      names.map(async (inner) => {
        const source = join(path, inner);
        return { source, inner, size: (await stat(source)).size };
      }),
    );
  }
  if ((await readHead(path)).bytes.toString('latin1', 0, 4) !== 'PK\x03\x04')
    return [{ source: path, inner: '', size: kind.size }];
  return (await filesInZip(path))
    .map((source) => ({ source, inner: source.path.slice(path.length + 1), size: source.size }))
    .filter(({ inner }) => CSV_FILE.test(inner));
}

/** Tessie's tables in a folder, an archive or a single file, and the names of the CSV files that are not its. */
export async function tablesAt(path: string): Promise<{ tables: Table[]; others: string[] }> {
  const [tables, others]: [Table[], string[]] = [[], []];
  for (const file of (await filesAt(path)).sort((a, b) => (a.inner < b.inner ? -1 : 1))) {
    const found = file.size > 0 && findCsvHeader((await readHead(file.source)).text, isTessieHeader);
    if (found) tables.push({ ...file, header: found.columns });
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
