import { ALERT_PREFIX, ERROR_PREFIX, SIGNALS } from '../../../domain/signals/index.js';

export interface UnknownField {
  field: string;
  count: number;
  /** The known field that differs only in case or punctuation. */
  resembles: string | null;
}

const MOST_NAMED = 100;

function fold(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
}

const BY_FOLDED_NAME = new Map([...SIGNALS.keys()].map((name) => [fold(name), name]));

/** Unknown fields are stored but make no history, so a misspelt one must not pass in silence. */
export class UnknownFields {
  private readonly seen = new Map<string, UnknownField>();

  note(field: string): void {
    if (SIGNALS.has(field) || field.startsWith(ALERT_PREFIX) || field.startsWith(ERROR_PREFIX)) return;
    const entry = this.seen.get(field);
    if (entry) entry.count++;
    else if (this.seen.size < MOST_NAMED) {
      this.seen.set(field, { field, count: 1, resembles: BY_FOLDED_NAME.get(fold(field)) ?? null });
    }
  }

  list(): UnknownField[] {
    return [...this.seen.values()];
  }
}
