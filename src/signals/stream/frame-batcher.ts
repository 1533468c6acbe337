import { decodeEntry, MAX_MESSAGE_BYTES, Refusal, type Signal } from '../../domain/signals/index.js';
import { formatTimestamp } from '../../domain/time.js';
import { decodeFrame, MAX_FRAME_BYTES } from '../../tesla/stream/index.js';
import { Batcher } from '../batching/batcher.js';
import { streamTopic } from './letters.js';

/** A dead letter is easier to read and to correct as JSON, if that fits. */
function readable(record: unknown, frame: Buffer): Buffer {
  const json = Buffer.from(JSON.stringify(record));
  return json.length <= MAX_MESSAGE_BYTES ? json : frame;
}

/** The batcher for the cars' frames, each of which holds many signals. */
export class FrameBatcher extends Batcher {
  /**
   * `answer` gets the reply once all of the frame is committed, or null if Voltrail stops without it.
   * Whatever cannot be decoded makes one dead letter, and leaves the frame's other signals alone.
   */
  take(vin: string, frame: Buffer, answer: (reply: Buffer | null) => void): void {
    const topic = streamTopic(vin);
    const { record, reply } = decodeFrame(frame, vin);
    let refusal = record instanceof Refusal ? record : null;
    let payload = frame;
    if (record && !refusal) {
      for (const result of decodeEntry(record, this.platform.clock.now())) {
        if (result instanceof Refusal) refusal ??= result;
        else this.hold({ topic, payload, unstored: result, size: 0, settle: null });
      }
      if (refusal) payload = readable(record, frame);
    }
    // Messages settle in order, so the last one speaks for them all.
    const settle = (stored: boolean): void => answer(stored ? reply : null);
    this.hold({ topic, payload, unstored: refusal, size: Math.max(frame.length, payload.length), settle });
  }

  /** For what the server itself has seen of a car. */
  report(signal: Signal): void {
    const payload = Buffer.from(JSON.stringify({ ...signal, ts: formatTimestamp(signal.ts) }));
    this.hold({
      topic: streamTopic(signal.vin),
      payload,
      unstored: signal,
      size: payload.length,
      settle: null,
    });
  }

  /** Such a frame ends its socket before it is read, so its letter is empty. */
  reportOversize(vin: string): void {
    const reason = `The car sent a frame of over ${MAX_FRAME_BYTES} bytes.`;
    const unstored = new Refusal('too_large', reason, vin);
    this.hold({ topic: streamTopic(vin), payload: Buffer.alloc(0), unstored, size: 0, settle: null });
  }
}
