/** More than 16 MB of signals hold. `JSON.parse` takes up to 100 bytes for each, even for a lone bracket. */
export const MOST_JSON_VALUES = 2_000_000;

/** Counts the brackets and commas outside strings, each of which begins a value. */
export function hasTooManyValues(text: string): boolean {
  if (text.length <= MOST_JSON_VALUES) return false;
  let values = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if ((character === ',' || character === '[' || character === '{') && ++values > MOST_JSON_VALUES)
      return true;
  }
  return false;
}

/** For text from outside, such as a compressed file. Undefined when it is not JSON or has too many values. */
export function parseJson(text: string): unknown {
  if (hasTooManyValues(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
