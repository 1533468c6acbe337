import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import pLimit from 'p-limit';
import { signInBusy } from './errors.js';

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** Of OWASP's equally strong settings, the one that takes 32 MiB and not 128. */
const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
const SALT_BYTES = 16;
const KEY_BYTES = 32;
const MOST_WAITING = 100;

/** Bounds the memory, and leaves half of Node's thread pool to files and DNS. */
const inTurn = pLimit(2);

function derive(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  if (inTurn.pendingCount >= MOST_WAITING) throw signInBusy(undefined, { retryAfterSeconds: 10 });
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return inTurn(
    () =>
      new Promise<Buffer>((resolve, reject) =>
        // Keyboards differ in how they compose the same letter.
        scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
  );
}

/** `scrypt$N$r$p$salt$key`, so that a stored hash outlives a change of the cost. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64url'), key.toString('base64url')].join('$');
}

/** Without a hash it does the same work, so that the time taken does not tell which accounts exist. */
export async function matchesHash(password: string, hash: string | undefined): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const derived = await derive(password, Buffer.from(salt, 'base64url'), cost);
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
