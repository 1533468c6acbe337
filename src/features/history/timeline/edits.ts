import { type Edit, type Surveyor, survey } from '../../../domain/repair/index.js';
import { TIMELINE_FIELDS } from '../../../domain/timeline/index.js';
import { inTimeOrder, type SignalLog, scan } from '../../../signals/index.js';

export const EDIT_STATUSES = ['pending', 'applied', 'undoing'] as const;

export interface StoredEdit extends Edit {
  id: number;
  status: (typeof EDIT_STATUSES)[number];
}

export function surveyorOf(log: SignalLog, vehicleId: number): Surveyor {
  return async (from, to) => {
    const held = await log.read(vehicleId, TIMELINE_FIELDS, {
      to: from,
      newestFirst: true,
      limitPerField: 1,
    });
    let samples = inTimeOrder(held);
    for await (const page of scan(log, vehicleId, TIMELINE_FIELDS, { from, to: to + 1 })) {
      samples = samples.concat(page.samples);
    }
    return survey(samples, from, to);
  };
}
