import { hasTooManyValues, MOST_JSON_VALUES, parseJson } from '../../domain/json.js';
import { isObject } from '../../domain/signals/index.js';
import { LINE_FAULTS, type Line, MAX_LINE_BYTES, readLines, unreadable } from './text-file.js';

/** One JSON value of a file, or why a line has none. */
export type Entry = { line: number; size: number } & (
  | { json: unknown /** From 1, when the line holds a list. */; position?: number }
  | { fault: string }
);

export interface EntryBatch {
  entries: Entry[];
  bytesRead: number;
}

/** A file with no JSON in this many lines is of another kind. */
const LINES_TO_TRY = 1000;
/** More than the signals that fit in the longest line. */
const MAX_LIST_ITEMS = 300_000;
/** The first line of a JSON document that spans lines. A cut-off line of JSON Lines does not match. */
const DOCUMENT_START = /^\s*(\{\s*$|(\{\s*"signals"\s*:\s*)?\[\s*($|\{))/;
const CONVERT = `Convert it to one object a line: jq -c '(.signals? // .) | arrays[], objects' FILE`;

/** Streams JSON Lines. An array or `{"signals": […]}` is opened up, and may be spread over the whole file. */
export async function* readJsonEntries(path: string): AsyncGenerator<EntryBatch> {
  let document: JsonDocument | null | undefined;
  // Held back until a line proves that this is JSON, so that a wrong file gets one message.
  let unproven: Entry[] | null = [];
  let bytesRead = 0;
  for await (const batch of readLines(path)) {
    bytesRead = batch.bytesRead;
    if (document === undefined) document = opensDocument(batch.lines[0]) ? new JsonDocument(path) : null;
    if (document) {
      document.add(batch.lines);
      continue;
    }
    let entries = batch.lines.flatMap(entriesOf);
    if (unproven) {
      entries = unproven.concat(entries);
      unproven = entries.some((entry) => 'json' in entry && isObject(entry.json)) ? null : entries;
      if (unproven && unproven.length >= LINES_TO_TRY) break;
    }
    if (!unproven) yield { entries, bytesRead };
  }
  if (document) yield { entries: document.entries(), bytesRead };
  else if (unproven) throw unreadable(path, whyNotJson(unproven));
}

function whyNotJson(entries: Entry[]): string {
  const faults = entries.map((entry) => ('fault' in entry ? entry.fault : null));
  if (faults.length === 0) return 'its list of signals is empty';
  if (faults.includes(LINE_FAULTS.binary)) return 'it is binary. Unpack it, or save it as UTF-8 text';
  if (faults.includes(LINE_FAULTS.notUtf8)) return 'it is not UTF-8 text. Save it as UTF-8';
  if (faults.includes(LINE_FAULTS.tooLong)) return `it has a line too long to read. ${CONVERT}`;
  const where = faults.length < LINES_TO_TRY ? 'no line' : `none of its first ${LINES_TO_TRY} lines`;
  return `${where} is a JSON object. Give JSON Lines, with one signal or vendor record a line`;
}

function entriesOf(line: Line): Entry[] {
  if (line.fault !== undefined) return [{ line: line.number, size: 0, fault: line.fault }];
  const json = parseJson(line.text);
  if (json !== undefined) return unlist(json, line.number, line.text.length);
  const fault = hasTooManyValues(line.text)
    ? `The line has over ${MOST_JSON_VALUES} values.`
    : 'The line is not valid JSON.';
  return [{ line: line.number, size: 0, fault }];
}

function unlist(json: unknown, line: number, size: number): Entry[] {
  const list = isObject(json) ? json.signals : json;
  if (!Array.isArray(list)) return [{ line, size, json }];
  if (list.length > MAX_LIST_ITEMS)
    return [{ line, size, fault: `The list has over ${MAX_LIST_ITEMS} items.` }];
  return list.map((item, index) => ({ line, size: size / list.length, json: item, position: index + 1 }));
}

function opensDocument(line: Line | undefined): boolean {
  if (!line || line.fault !== undefined) return false;
  return DOCUMENT_START.test(line.text) && parseJson(line.text) === undefined;
}

/** One JSON value over many lines. It is read whole, so it has the size limit of a line. */
class JsonDocument {
  private text = '';

  constructor(private readonly path: string) {}

  add(lines: Line[]): void {
    for (const line of lines) {
      if (line.fault !== undefined) {
        throw unreadable(this.path, `line ${line.number} breaks its JSON. ${line.fault.slice(0, -1)}`);
      }
      this.text += `${line.text}\n`;
    }
    if (this.text.length > MAX_LINE_BYTES) throw this.tooLarge();
  }

  private tooLarge(): Error {
    return unreadable(this.path, `it is one JSON document, too large to read whole. ${CONVERT}`);
  }

  entries(): Entry[] {
    const json = parseJson(this.text);
    if (json === undefined) {
      if (hasTooManyValues(this.text)) throw this.tooLarge();
      throw unreadable(this.path, `it is neither JSON Lines nor one valid JSON document. ${CONVERT}`);
    }
    const entries = unlist(json, 1, this.text.length);
    if (entries.length === 0) throw unreadable(this.path, whyNotJson(entries));
    return entries;
  }
}
