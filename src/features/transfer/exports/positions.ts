import type { FieldName } from '../../../domain/signals/types.js';
import { periodInMicros } from '../../../platform/procedure/index.js';
import { believedIn, type Frame, scan } from '../../../signals/index.js';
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
    const fields = [...anchors, ...carried];
    for await (const page of scan(signalLog, vehicleId, fields, range)) {
      const [from, reached] = [page.samples[0]?.ts, page.samples.at(-1)?.ts];
      if (from === undefined || reached === undefined) continue;
      const { samples, held: believed } = await believedIn(
        signalLog,
        vehicleId,
        fields,
        { from, to: reached + 1 },
        page.samples,
      );
      Object.assign(held, believed);
      const frames: Frame[] = [];
      let anchored = false;
      for (const [index, { ts, field, value }] of samples.entries()) {
        held[field as FieldName] = value;
        anchored ||= anchors.includes(field as FieldName);
        if (samples[index + 1]?.ts === ts) continue;
        if (anchored) frames.push({ ts, values: { ...held } });
        anchored = false;
      }
      first ??= from;
      yield {
        rows: toPositions(vehicleId, frames),
        done: reached < end ? (reached - first) / (end - first) : 1,
      };
    }
  },
};
