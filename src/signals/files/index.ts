export { type CsvRow, csvNumber, findCsvHeader, type HeaderTest, readCsv } from './csv.js';
export { BROKEN_ROW, firstObject, readJsonEntries } from './json-entries.js';
export { NotSignals, readSignalFile, type SignalBatch } from './json-lines.js';
export { LINE_FAULTS, type Line, type PackedFile, readHead, TextFile, unreadable } from './text-file.js';
export { filesInZip } from './zip.js';
