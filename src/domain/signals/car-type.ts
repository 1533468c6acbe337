import { asText } from './readings.js';
import type { SignalValue } from './types.js';
import { decodeValue } from './values.js';

/** A stored `CarType` in the catalogue's spelling. Older logs hold Tesla's code names, such as `lychee`. */
export function asCarType(stored: SignalValue | undefined): string | null {
  const text = asText(stored);
  const decoded = decodeValue('CarType', text);
  return typeof decoded === 'string' ? decoded : text;
}
