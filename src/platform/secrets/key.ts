import { randomBytes } from 'node:crypto';

const KEY_BYTES = 32;

/** A value for ENCRYPTION_KEY. */
export function generateKey(): string {
  return randomBytes(KEY_BYTES).toString('base64');
}

/** Node's decoder skips what it cannot read, so the text must survive a round trip. */
export function isKey(text: string): boolean {
  const bytes = Buffer.from(text, 'base64');
  return bytes.length === KEY_BYTES && [text, `${text}=`].includes(bytes.toString('base64'));
}
