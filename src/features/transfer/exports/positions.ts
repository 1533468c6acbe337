import type { FieldName } from '../../../domain/signals/types.js';
import { periodInMicros } from '../../../platform/procedure/index.js';
import { type Frame, scan } from '../../../signals/index.js';
import { POSITION_SHAPE, Position, toPositions } from '../../vehicles/index.js';
import type { Table } from './records.js';

const { anchors, carried } = POSITION_SHAPE;

export const positions: Table = {
  columns: Object.keys(Position.shape),
  async *read({ signalLog, clock }, { vehicleId, ...period }) {
    const range = periodInMicros(period);
    const [held = {}] =
      range.from === undefined ? [] : await signalLog.valuesAt(vehicleId, carried, [range.from]);
    const end = Math.min(range.to ?? Number.POSITIVE_INFINITY, clock.now());
    let first: number | undefined;
    for await (const { samples } of scan(signalLog, vehicleId, [...anchors, ...carried], range)) {
      const frames: Frame[] = [];
      let anchored = false;
      for (const [index, { ts, field, value }] of samples.entries()) {
        held[field as FieldName] = value;
        anchored ||= anchors.includes(field as FieldName);
        if (samples[index + 1]?.ts === ts) continue;
        if (anchored) frames.push({ ts, values: { ...held } });
        anchored = false;
      }
      const reached = samples.at(-1)?.ts;
      if (reached === undefined) continue;
      first ??= samples[0]?.ts ?? reached;
      yield {
        rows: toPositions(vehicleId, frames),
        done: reached < end ? (reached - first) / (end - first) : 1,
      };
    }
  },
};
