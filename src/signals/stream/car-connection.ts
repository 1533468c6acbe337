import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { FrameBatcher } from './frame-batcher.js';
import type { StreamMetrics } from './metrics.js';

/** One car's backlog may take only so much of the batcher, so that the others' news gets through. */
export const MOST_UNANSWERED = 500;
export const CLOSE = { goingAway: 1001, unsupportedData: 1003, policy: 1008 };

/**
 * One socket of a car. While its frames cannot be taken it is not read, so the backlog stays with the car,
 * and only what had already arrived waits here.
 */
export class CarConnection {
  readonly closed: Promise<void>;
  private readonly waiting: Buffer[] = [];
  private unanswered = 0;
  private awaitingRoom = false;

  constructor(
    private readonly vin: string,
    private readonly webSocket: WebSocket,
    private readonly socket: Duplex,
    private readonly parts: { batcher: FrameBatcher; metrics: StreamMetrics },
  ) {
    this.closed = new Promise((resolve) => webSocket.once('close', () => resolve()));
    socket.on('drain', () => this.advance());
    webSocket.on('message', (frame: Buffer, isBinary) => {
      if (!isBinary) return this.close(CLOSE.unsupportedData);
      this.waiting.push(frame);
      this.advance();
    });
  }

  /** Takes no more frames. The car keeps those that it has no answer for. */
  close(code: number): void {
    this.waiting.length = 0;
    this.webSocket.removeAllListeners('message').close(code);
    // Or the car's own farewell would go unread.
    this.webSocket.resume();
  }

  cut(): void {
    this.webSocket.terminate();
  }

  private advance(): void {
    const { batcher, metrics } = this.parts;
    while (this.waiting.length > 0 && this.mayTake()) {
      this.unanswered++;
      batcher.take(this.vin, this.waiting.shift() as Buffer, this.answer);
    }
    const behind = this.waiting.length > 0;
    if (behind === this.webSocket.isPaused) return;
    if (behind) {
      this.webSocket.pause();
      metrics.pauses.inc();
    } else this.webSocket.resume();
  }

  /** Whatever makes this false calls `advance` when it has passed. */
  private mayTake(): boolean {
    const { batcher } = this.parts;
    if (this.awaitingRoom || this.unanswered >= MOST_UNANSWERED || this.socket.writableNeedDrain)
      return false;
    if (!batcher.full) return true;
    this.awaitingRoom = true;
    batcher.onRoom(() => {
      this.awaitingRoom = false;
      this.advance();
    });
    return false;
  }

  /** The replies of one commit go out in one write. */
  private readonly answer = (reply: Buffer | null): void => {
    this.unanswered--;
    if (!reply) return;
    if (!this.socket.writableCorked) {
      this.socket.cork();
      queueMicrotask(this.flush);
    }
    this.parts.metrics.frames.inc();
    if (this.webSocket.readyState === this.webSocket.OPEN) this.webSocket.send(reply);
  };

  private readonly flush = (): void => {
    this.socket.uncork();
    this.advance();
  };
}
