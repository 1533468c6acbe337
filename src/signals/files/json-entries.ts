import { hasTooManyValues, MOST_JSON_VALUES, parseJson } from '../../domain/json.js';
import { isObject } from '../../domain/signals/index.js';
import { type Line, MAX_LINE_BYTES, type TextFile } from './text-file.js';

/** One JSON value of a file, or why a line has none. */
export type Entry = { line: number; size: number } & (
  | { json: unknown /** From 1, when it is an item of a list. */; position?: number }
  | { fault: string }
);

export const BROKEN_ROW = 'The row is not valid JSON.';
/** More than the signals that fit in the longest line. */
export const MAX_LIST_ITEMS = 300_000;
/** The first line of JSON that spans lines. A cut-off line of JSON Lines does not match. */
const DOCUMENT_START = /^\s*(\{\s*$|(\{\s*"signals"\s*:\s*)?\[\s*($|\{))/;
/** A string, a bracket or a bare word. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]|[^\s,"[\]{}]+/g;

const faultAt = (line: number, fault: string): Entry => ({ line, size: 0, fault });

/** Finds the outermost objects of JSON however it is laid out. Unlike a parser, it goes on after a broken one. */
class ObjectSplitter {
  private text = '';
  private depth = 0;
  private line = 0;
  /** How many items the list around them has had. Undefined outside of one. */
  private items: number | undefined;

  *push(text: string, line: number): Generator<Entry> {
    // As exported, each row starts its own line. A broken one then costs only itself.
    const row = text.startsWith('{"') ? parseJson(text.endsWith(',') ? text.slice(0, -1) : text) : undefined;
    // An object that starts otherwise than the open one is a part of it.
    if (row !== undefined && text.startsWith(this.text.slice(0, 6).trimEnd())) {
      if (this.depth > 0) yield* this.close();
      return yield* this.found(row, line, text.length);
    }
    let start = 0;
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      if (token === '{') {
        if (this.depth++ === 0) [start, this.line] = [index, line];
      } else if (this.depth > 0) {
        if (token !== '}' || --this.depth > 0) continue;
        this.text += text.slice(start, index + 1);
        yield* this.close();
      } else if (token === '[' || token === ']') this.items = token === '[' ? 0 : undefined;
      else if (this.items !== undefined && parseJson(token) !== undefined)
        yield* this.found(parseJson(token), line, token.length);
      else return yield faultAt(line, BROKEN_ROW);
    }
    if (this.depth > 0) this.text += `${text.slice(start)}\n`;
    if (this.text.length > MAX_LINE_BYTES) yield* this.close();
  }

  *end(line: number): Generator<Entry> {
    if (this.depth > 0) yield faultAt(this.line, 'The file is cut off in the middle of this row.');
    else if (this.items !== undefined) yield faultAt(line, 'The file is cut off: its list never closes.');
  }

  private close(): Entry[] {
    const { text } = this;
    [this.text, this.depth] = ['', 0];
    return this.found(parseJson(text), this.line, text.length);
  }

  private found(json: unknown, line: number, size: number): Entry[] {
    if (json === undefined) return [faultAt(line, BROKEN_ROW)];
    return this.items === undefined
      ? unlist(json, line, size)
      : [{ line, size, json, position: ++this.items }];
  }
}

function unlist(json: unknown, line: number, size: number): Entry[] {
  const list = isObject(json) ? json.signals : json;
  if (!Array.isArray(list)) return [{ line, size, json }];
  if (list.length > MAX_LIST_ITEMS) return [faultAt(line, `The list has over ${MAX_LIST_ITEMS} items.`)];
  return list.map((item, index) => ({ line, size: size / list.length, json: item, position: index + 1 }));
}

/** A line of JSON Lines, which no other line can mend or spoil. */
function entriesOf(text: string, line: number): Entry[] {
  const json = parseJson(text);
  if (json !== undefined) return unlist(json, line, text.length);
  if (hasTooManyValues(text)) return [faultAt(line, `The line has over ${MOST_JSON_VALUES} values.`)];
  // Files that were joined may have two objects on a line.
  const splitter = new ObjectSplitter();
  const invalid = [faultAt(line, 'The line is not valid JSON.')];
  const found: Entry[] = [];
  for (const entry of splitter.push(text, line))
    if ('fault' in entry || found.push(entry) > MAX_LIST_ITEMS) return invalid;
  if (!splitter.end(line).next().done) return [faultAt(line, 'The line is not valid JSON: it is cut off.')];
  return found.length > 0 ? found : invalid;
}

function opensDocument(line: Line | undefined): boolean {
  return (
    !!line && line.fault === undefined && DOCUMENT_START.test(line.text) && parseJson(line.text) === undefined
  );
}

/** Streams JSON Lines, or a document that spans lines. An array or `{"signals": […]}` is opened up. */
export async function* readJsonEntries(
  file: TextFile,
): AsyncGenerator<{ entries: Iterable<Entry>; isDocument: boolean }> {
  const splitter = new ObjectSplitter();
  let isDocument: boolean | undefined;
  let last = 0;
  function* entriesIn(lines: Line[]): Generator<Entry> {
    for (const line of lines) {
      last = line.number;
      if (line.fault !== undefined) yield faultAt(last, line.fault);
      else yield* isDocument ? splitter.push(line.text, last) : entriesOf(line.text, last);
    }
  }
  for await (const lines of file.lines()) {
    isDocument ??= opensDocument(lines[0]);
    yield { entries: entriesIn(lines), isDocument };
  }
  if (isDocument) yield { entries: splitter.end(last), isDocument };
}

/** The first object of a text that starts as JSON. */
export function firstObject(text: string): Record<string, unknown> {
  if (!/^\s*[[{]/.test(text)) return {};
  const splitter = new ObjectSplitter();
  for (const line of text.trimStart().split(/[\r\n]+/)) {
    for (const entry of splitter.push(line, 0))
      return 'json' in entry && isObject(entry.json) ? entry.json : {};
  }
  return {};
}
