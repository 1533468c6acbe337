import { timeLeft } from '../../domain/progress.js';
import { MINUTE, type Micros, SECOND } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import type { Output } from './task.js';

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
}

const ERASE_LINE = '\r\u001b[K';

function describe(label: string, fraction: number, left: Micros | null): string {
  const share = `${label}: ${Math.floor(fraction * 100)}%`;
  if (left === null) return share;
  const span = left < 2 * MINUTE ? `${Math.ceil(left / SECOND)} s` : `${Math.round(left / MINUTE)} min`;
  return `${share}, about ${span} left`;
}

/** Progress rewrites one line on a terminal, and is an occasional line elsewhere. Quick work shows none. */
export function createTerminal(
  { stdout, stderr }: { stdout: Stream; stderr: Stream },
  clock: Pick<Clock, 'now'>,
): Output {
  const interval = stderr.isTTY ? SECOND / 2 : 10 * SECOND;
  let work: { label: string; at: Micros; fraction: number; shownAt: Micros } | undefined;
  let showing = false;
  const erase = (): void => {
    if (showing) stderr.write(ERASE_LINE);
    showing = false;
  };
  const writer = (stream: Stream) => (line: string) => {
    erase();
    stream.write(`${line}\n`);
  };
  return {
    print: writer(stdout),
    warn: writer(stderr),
    progress(label, fraction) {
      const now = clock.now();
      if (work?.label !== label) work = { label, at: now, fraction, shownAt: now };
      if (fraction >= 1) return erase();
      if (now - work.shownAt < interval) return;
      work.shownAt = now;
      const line = describe(label, fraction, timeLeft(work, { at: now, fraction }));
      erase();
      showing = stderr.isTTY === true;
      stderr.write(showing ? line : `${line}\n`);
    },
  };
}
