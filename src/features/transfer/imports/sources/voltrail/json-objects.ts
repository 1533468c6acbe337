import { stat } from 'node:fs/promises';
import { parseJson } from '../../../../../domain/json.js';
import { isObject } from '../../../../../domain/signals/index.js';
import { MAX_LINE_BYTES, readLines } from '../../../../../signals/files/text-file.js';
import type { Fields, Row } from './rows.js';

/** An object, or why there is none. */
type Found = { line: number; object: Fields | string };

const BROKEN = 'The row is not valid JSON.';

function parse(text: string): Fields | string {
  const json = parseJson(text);
  return isObject(json) ? json : BROKEN;
}

/** Finds the outermost objects of a JSON array or of JSON Lines, however they are laid out. */
class ObjectSplitter {
  private text = '';
  private depth = 0;
  private line = 0;
  private inArray = false;

  *push(text: string, line: number): Generator<Found> {
    // As exported, each row starts its own line. A broken one then costs only itself.
    if (text.startsWith('{"')) {
      const object = parse(text.endsWith(',') ? text.slice(0, -1) : text);
      if (object !== BROKEN) {
        if (this.depth > 0) yield this.close();
        return yield { line, object };
      }
    }
    let start = 0;
    for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[^\s,"]/g)) {
      if (token === '{') {
        if (this.depth++ === 0) [start, this.line] = [index, line];
      } else if (this.depth > 0) {
        if (token !== '}' || --this.depth > 0) continue;
        this.text += text.slice(start, index + 1);
        yield this.close();
      } else if (token === '[' || token === ']') this.inArray = token === '[';
      else return yield { line, object: BROKEN };
    }
    if (this.depth > 0) this.text += `${text.slice(start)}\n`;
    if (this.text.length > MAX_LINE_BYTES) yield this.close();
  }

  *end(line: number): Generator<Found> {
    if (this.depth > 0) yield { line: this.line, object: 'The file is cut off in the middle of this row.' };
    else if (this.inArray) yield { line, object: 'The file is cut off: its list never closes.' };
  }

  private close(): Found {
    const found = { line: this.line, object: parse(this.text) };
    [this.text, this.depth] = ['', 0];
    return found;
  }
}

/** Streams a file's objects through `convert`, which gives null for one that is no row. */
export async function* jsonRows(
  path: string,
  convert: (object: Fields) => Row['result'] | null,
): AsyncGenerator<Row> {
  const splitter = new ObjectSplitter();
  let size: number | undefined;
  let last = 0;
  function* rows(found: Iterable<Found>, progress: number): Generator<Row> {
    for (const { line, object } of found) {
      const result = typeof object === 'string' ? object : convert(object);
      if (result !== null) yield { where: `line ${line}`, progress, result };
    }
  }
  for await (const { lines, bytesRead } of readLines(path)) {
    size ??= (await stat(path)).size;
    for (const line of lines) {
      last = line.number;
      const found =
        line.fault === undefined ? splitter.push(line.text, last) : [{ line: last, object: line.fault }];
      yield* rows(found, Math.min(1, bytesRead / size));
    }
  }
  yield* rows(splitter.end(last), 1);
}

/** The first object of a file that starts as JSON. */
export function firstObject(text: string): Fields {
  if (!/^\s*[[{]/.test(text)) return {};
  const splitter = new ObjectSplitter();
  for (const line of text.trimStart().split(/[\r\n]+/)) {
    for (const { object } of splitter.push(line, 0)) return typeof object === 'string' ? {} : object;
  }
  return {};
}
