import { decodeSignal, Refusal, type Signal } from '../../../src/domain/signals/index.js';
import { DEFAULT_FIELDS } from '../../../src/features/connection/streaming/fields.js';
import { TelemetryStream } from '../../../src/simulator/tesla/stream.js';
import type { Recording } from './recording.js';

/** What the car streams to Voltrail with the default fields, decoded. */
export function streamOf({ vin, changes, from, to }: Recording): Signal[] {
  const stream = new TelemetryStream(vin, true);
  stream.configure({ hostname: 'voltrail.test', port: 4443, ca: '', fields: DEFAULT_FIELDS }, from);
  return stream.pass(changes, to).map((raw) => {
    const signal = decodeSignal(raw, to);
    if (signal instanceof Refusal) throw new Error(signal.reason);
    return signal;
  });
}
