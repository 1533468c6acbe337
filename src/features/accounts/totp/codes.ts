import { Secret, TOTP } from 'otpauth';
import { MILLISECOND, type Micros } from '../../../domain/time.js';
import { hashToken } from '../../../platform/tokens.js';

const SECRET_BYTES = 20;
const BACKUP_CODE_COUNT = 10;
/** 80 bits, which is too many to search for behind a fast hash. */
const BACKUP_CODE_BYTES = 10;

export function newSecret(account: string): { secret: string; otpauth_url: string } {
  const secret = new Secret({ size: SECRET_BYTES });
  // In the URL's label, a colon ends the issuer.
  const totp = new TOTP({ issuer: 'Voltrail', label: account.replaceAll(':', '_'), secret });
  return { secret: secret.base32, otpauth_url: totp.toString() };
}

/** Codes are shown in groups, and people type them with or without the gaps. */
export function normalise(code: string): string {
  return code.replace(/[\s-]/g, '').toUpperCase();
}

export function isTimedCode(code: string): boolean {
  return /^\d{6}$/.test(code);
}

export function isBackupCode(code: string): boolean {
  return /^[A-Z2-7]{16}$/.test(code);
}

/** The 30 s step that the code belongs to, if that is the present one or a neighbour. */
export function stepOf(code: string, secret: string, now: Micros): number | null {
  const totp = new TOTP({ secret });
  const timestamp = now / MILLISECOND;
  const drift = totp.validate({ token: code, timestamp, window: 1 });
  return drift === null ? null : totp.counter({ timestamp }) + drift;
}

export function newBackupCodes(): { codes: string[]; hashes: string[] } {
  const plain = Array.from(
    { length: BACKUP_CODE_COUNT },
    () => new Secret({ size: BACKUP_CODE_BYTES }).base32,
  );
  return { codes: plain.map((code) => code.replace(/.{4}(?=.)/g, '$&-')), hashes: plain.map(hashToken) };
}
