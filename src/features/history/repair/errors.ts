import { defineError } from '../../../domain/errors.js';

export const staleRecord = defineError(
  'repair_stale',
  409,
  'The record has changed since you read it. Load it again.',
);
export const recordOpen = defineError('repair_record_open', 409, 'The record is still open. Close it first.');
export const recordInTheWay = defineError('repair_overlap', 409, 'Another record lies in that time.');
export const laterEdit = defineError(
  'repair_later_edit',
  409,
  'A later edit builds on this one. Undo that first.',
);
export const signalsExpired = defineError(
  'repair_signals_expired',
  409,
  'Retention has deleted the signals of that time, so its history is final.',
);
