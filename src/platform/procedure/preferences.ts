import type { IncomingHttpHeaders } from 'node:http';

// Up to the next comma that stands outside quotes.
const PREFERENCE = /(?:"(?:[^"\\]|\\.)*"?|[^,"])+/g;
const NAME_AND_VALUE = /^\s*([^\s=;]+)\s*(?:=\s*"?([^\s";]*))?/;

/** A preference's value in the `Prefer` header, in lower case. As RFC 7240 has it, the first mention counts. */
export function preferenceOf({ prefer }: IncomingHttpHeaders, name: string): string | undefined {
  if (!prefer) return undefined;
  for (const [preference] of String(prefer).toLowerCase().matchAll(PREFERENCE)) {
    const [, given, value] = NAME_AND_VALUE.exec(preference) ?? [];
    if (given === name) return value;
  }
  return undefined;
}
