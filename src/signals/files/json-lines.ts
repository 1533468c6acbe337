import { OperatorError } from '../../domain/errors.js';
import { decodeEntry, isObject, Refusal, type Signal } from '../../domain/signals/index.js';
import type { Micros } from '../../domain/time.js';
import { type Entry, MAX_LIST_ITEMS, readJsonEntries } from './json-entries.js';
import { LINE_FAULTS, MAX_LINE_BYTES, TextFile, unreadable } from './text-file.js';

interface Found {
  signals: Signal[];
  refusals: { line: number; reason: string }[];
}

export interface SignalBatch extends Found {
  /** Of the file as it is on disk, so far, and the same as a share. */
  bytesRead: number;
  progress: number;
}

const BATCH_SIGNALS = 5000;
const BATCH_BYTES = 4 * 1024 * 1024;
/** A file with no signal in this many lines is of another kind. */
const LINES_TO_TRY = 1000;
const CONVERT = `Convert it to one object a line: jq -c '(.signals? // .) | arrays[], objects' FILE`;

/** The file is of some other kind. */
export class NotSignals extends OperatorError {}

/** Even a faulty signal or record names its car or its field. */
const resemblesSignal = (json: unknown): boolean => isObject(json) && ('vin' in json || 'field' in json);

function refusalOf(path: string, entries: Entry[]): OperatorError {
  const faults = entries.map((entry) => ('fault' in entry ? entry.fault : null));
  if (faults.length === 0) return unreadable(path, 'its list of signals is empty');
  if (faults.includes(LINE_FAULTS.tooLong))
    return unreadable(path, `it has a line too long to read. ${CONVERT}`);
  let cause = 'its format is unknown';
  if (faults.includes(LINE_FAULTS.notUtf8)) cause += ', or it is not UTF-8 text';
  if (faults.includes(LINE_FAULTS.binary)) cause = 'it is binary. Unpack it, or save it as UTF-8 text';
  return new NotSignals(unreadable(path, cause).message);
}

/** Holds entries back until a line proves to be a signal, or a document whole, so that a wrong file gets one message. */
async function* provenEntries(file: TextFile): AsyncGenerator<Iterable<Entry>> {
  const held: Entry[] = [];
  let [size, hasSignal, proven] = [0, false, false];
  for await (const { entries, isDocument } of readJsonEntries(file)) {
    if (proven) {
      yield entries;
      continue;
    }
    for (const entry of entries) {
      held.push(entry);
      size += entry.size;
      hasSignal ||= 'json' in entry && resemblesSignal(entry.json);
      if (!isDocument) continue;
      if ('fault' in entry)
        throw unreadable(file.path, `its JSON breaks from line ${entry.line} on. ${entry.fault} ${CONVERT}`);
      if (size > MAX_LINE_BYTES || held.length > MAX_LIST_ITEMS)
        throw unreadable(file.path, `it is one JSON document, too large to read whole. ${CONVERT}`);
    }
    if (isDocument) continue;
    proven = hasSignal;
    if (proven) yield held.splice(0);
    else if (held.length >= LINES_TO_TRY) break;
  }
  if (!hasSignal) throw refusalOf(file.path, held);
  yield held;
}

/**
 * Streams a file of signals or of Tesla's records. A bad line is named and the rest is kept.
 * Throws OperatorError when the file cannot be read at all.
 */
export async function* readSignalFile(path: string, now: Micros): AsyncGenerator<SignalBatch> {
  const file = new TextFile(path);
  let found: Found = { signals: [], refusals: [] };
  let size = 0;
  const batch = (): SignalBatch => ({ ...found, bytesRead: file.bytesRead, progress: file.progress });
  for await (const entries of provenEntries(file)) {
    for (const entry of entries) {
      if (found.signals.length + found.refusals.length >= BATCH_SIGNALS || size >= BATCH_BYTES) {
        yield batch();
        [found, size] = [{ signals: [], refusals: [] }, 0];
      }
      addEntry(found, entry, now);
      size += entry.size;
    }
  }
  yield batch();
}

function addEntry({ signals, refusals }: Found, entry: Entry, now: Micros): void {
  const { line } = entry;
  if ('fault' in entry) {
    refusals.push({ line, reason: entry.fault });
    return;
  }
  for (const result of decodeEntry(entry.json, now)) {
    if (result instanceof Refusal) {
      refusals.push({ line, reason: `${entry.position ? `Entry ${entry.position}: ` : ''}${result.reason}` });
    } else {
      signals.push(result);
    }
  }
}
