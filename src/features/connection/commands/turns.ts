import pLimit, { type LimitFunction } from 'p-limit';

/** Runs one piece of work at a time for each key, and keeps nothing for an idle one. */
export class Turns {
  private readonly lines = new Map<string, { inTurn: LimitFunction; length: number }>();

  async take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const line = this.lines.get(key) ?? { inTurn: pLimit(1), length: 0 };
    this.lines.set(key, line);
    line.length++;
    try {
      return await line.inTurn(work);
    } finally {
      if (--line.length === 0) this.lines.delete(key);
    }
  }
}
