import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { addRepeats, insertEntry } from './audit.sql.js';
import type { NewEntry } from './entry.js';

/** One entry that stands for many calls. Those that arrive during a write share the next write. */
export class Tally {
  private id: number | null = null;
  private unwritten = 0;
  private lastAt: Micros = 0;
  private lastWrite: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Sql,
    private readonly entry: NewEntry,
  ) {}

  add(at: Micros): Promise<void> {
    this.lastAt = at;
    if (this.unwritten++ === 0) {
      const write = (): Promise<void> => this.write();
      this.lastWrite = this.lastWrite.then(write, write);
    }
    return this.lastWrite;
  }

  private async write(): Promise<void> {
    const count = this.unwritten;
    this.unwritten = 0;
    if (this.id === null) this.id = await insertEntry(this.db, this.entry, this.lastAt, count);
    else await addRepeats(this.db, this.id, count, this.lastAt);
  }
}
