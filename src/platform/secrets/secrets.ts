import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { defineError } from '../../domain/errors.js';

const secretUnreadable = defineError(
  'SECRET_UNREADABLE',
  500,
  'A stored secret cannot be decrypted: ENCRYPTION_KEY is not the key it was stored under.',
);

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const ENCRYPTED = 'aes1:';
/** Plaintext is marked too, so that no secret can pass for ciphertext. */
const PLAIN = 'plain:';

interface Key {
  bytes: Buffer;
  /** Starts every value under this key. It names the key and reveals nothing of it. */
  prefix: string;
}

function toKey(base64: string): Key {
  const bytes = Buffer.from(base64, 'base64');
  const id = createHmac('sha256', bytes).update('voltrail key id').digest('hex').slice(0, 12);
  return { bytes, prefix: `${ENCRYPTED}${id}:` };
}

/** Turns a secret into the text that is stored, and back. */
export class Secrets {
  private readonly current: Key | null;
  private readonly readable: Key[];

  constructor(current: string | undefined, previous: readonly string[] = []) {
    this.current = current ? toKey(current) : null;
    this.readable = [...(this.current ? [this.current] : []), ...previous.map(toKey)];
  }

  /** Encrypts under the current key. Without a key the result holds the text as it is. */
  seal(text: string): string {
    if (!this.current) return `${PLAIN}${text}`;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.current.bytes, nonce);
    const body = Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return `${this.current.prefix}${body.toString('base64url')}`;
  }

  open(sealed: string): string {
    if (sealed.startsWith(PLAIN)) return sealed.slice(PLAIN.length);
    const key = this.readable.find(({ prefix }) => sealed.startsWith(prefix));
    if (!key) throw secretUnreadable();
    try {
      const body = Buffer.from(sealed.slice(key.prefix.length), 'base64url');
      const decipher = createDecipheriv(CIPHER, key.bytes, body.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAuthTag(body.subarray(-TAG_BYTES));
      const text = decipher.update(body.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([text, decipher.final()]).toString('utf8');
    } catch (cause) {
      throw secretUnreadable('A stored secret is damaged and cannot be decrypted.', { cause });
    }
  }

  canOpen(sealed: string): boolean {
    try {
      this.open(sealed);
      return true;
    } catch {
      return false;
    }
  }

  /** Whether sealing again would bring it under the current key. Nothing is ever turned back to plaintext. */
  isOutdated(sealed: string): boolean {
    return this.current !== null && !sealed.startsWith(this.current.prefix);
  }
}
