import { formatTimestamp } from '../../../domain/time.js';
import type { LiveValue, LiveValues } from '../../../signals/index.js';

interface Reading {
  ts: string;
  value: LiveValue['value'];
}

/** Few of a car's fields change between two requests, and formatting their times is the dearest step. */
const formatted = new WeakMap<LiveValue, Reading>();

function readingOf(live: LiveValue): Reading {
  const known = formatted.get(live);
  if (known) return known;
  const reading = { ts: formatTimestamp(live.ts), value: live.value };
  formatted.set(live, reading);
  return reading;
}

/** A vehicle's live values as the API gives them, by field. */
export function liveReadings(values: LiveValues): Record<string, Reading> {
  // No prototype, because a field may have any name.
  const readings: Record<string, Reading> = Object.create(null);
  for (const [field, live] of values) readings[field] = readingOf(live);
  return readings;
}
