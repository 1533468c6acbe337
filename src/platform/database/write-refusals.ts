import { codeOf } from '../../domain/errors.js';

const DISK_FULL = '53100';
/** Longer than the longest pause between two attempts to store telemetry. */
const REMEMBERED_MS = 6_000;

/** A full disk still answers reads, and small writes into free pages, so only real writes can tell of it. */
export class WriteRefusals {
  private last: { statement: string; error: unknown; at: number } | null = null;

  noteFailure(statement: string, error: unknown): void {
    if (codeOf(error) === DISK_FULL) this.last = { statement, error, at: performance.now() };
  }

  noteSuccess(statement: string): void {
    if (this.last?.statement === statement) this.last = null;
  }

  assertNone(): void {
    if (this.last && performance.now() - this.last.at < REMEMBERED_MS) throw this.last.error;
  }
}
