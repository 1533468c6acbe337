import { createRequire } from 'node:module';

/** JSON, dumps and settings are UTF-8, or the UTF-16 that Windows PowerShell saves. */
export const UNICODE = ['utf-8', 'utf-16'];
/** Spreadsheets also save CSV as Windows-1252. */
export const SPREADSHEET = [...UNICODE, 'windows-1252'];

// Loaded at first use, since the detector's models would slow every start.
const require = createRequire(import.meta.url);

/** A decoder for whichever of the encodings the sample is in. What is no text at all is read as UTF-8. */
export function decoderFor(
  sample: Buffer,
  includeEncodings: string[],
): { write(bytes: Buffer): string; end(): string | undefined } {
  const { chardet }: typeof import('jschardet') = require('jschardet');
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  return iconv.getDecoder(
    chardet.detect(sample, { includeEncodings, noMatchEncoding: 'utf-8' }).encoding ?? 'utf-8',
  );
}
