import { badField } from './errors.js';

const MAX_NESTING = 32;

// PostgreSQL can store neither NUL nor half of a surrogate pair.
const UNPAIRED_SURROGATE = /\p{Surrogate}/u;

/** Refuses, with a 400 that names the field, input that is nested too deeply or that no database can store. */
export function checkInput(value: unknown, path: string[] = []): void {
  if (typeof value === 'string') checkText(value, path);
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= MAX_NESTING) {
    throw badField(path[0] as string, `Nested deeper than the limit of ${MAX_NESTING} levels`);
  }
  for (const [key, child] of Object.entries(value)) {
    path.push(key);
    checkText(key, path);
    checkInput(child, path);
    path.pop();
  }
}

function checkText(text: string, path: string[]): void {
  if (text.includes('\0')) throw badField(path.join('.'), 'Text must not contain a NUL character');
  if (UNPAIRED_SURROGATE.test(text))
    throw badField(path.join('.'), 'Text must not contain an unpaired surrogate');
}
