import { createHash, randomBytes } from 'node:crypto';

/** A bearer token with 256 random bits. The prefix tells people and secret scanners what it is for. */
export function newToken(prefix: string): string {
  return `${prefix}${randomBytes(32).toString('base64url')}`;
}

/** What is stored in a token's place. Tokens are random, so a slow, salted hash would add nothing. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
