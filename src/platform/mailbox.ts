const QUEUE_LIMIT = 1024;

/**
 * A subscriber's pending events. A reader that keeps up gets every one. Once it is far behind, only the
 * latest event per key is kept, so it costs bounded memory and never holds up the writer.
 */
export class Mailbox<Event> {
  private readonly pending = new Map<string | number, Event>();
  private sequence = 0;
  private closed = false;
  private wake: (() => void) | undefined;

  put(key: string, event: Event): void {
    const behind = this.pending.size >= QUEUE_LIMIT;
    this.pending.delete(key);
    this.pending.set(behind ? key : this.sequence++, event);
    this.wake?.();
  }

  close(): void {
    this.closed = true;
    this.pending.clear();
    this.wake?.();
  }

  /** Ends when the mailbox is closed. `onEnd` also runs when the reader stops by itself. */
  async *read(onEnd: () => void): AsyncGenerator<Event, void> {
    try {
      while (!this.closed) {
        for (const [key, event] of this.pending) {
          this.pending.delete(key);
          yield event;
        }
        if (this.closed) return;
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    } finally {
      onEnd();
    }
  }
}
