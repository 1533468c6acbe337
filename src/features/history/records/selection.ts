import type { z } from 'zod';
import { type ListOrder, listOrder, type PageInput, type Period } from '../../../platform/procedure/index.js';
import type { logbookFilter } from '../logbook/schema.js';
import type { Kind } from '../timeline/schema.js';

export type RecordFilter = Period & z.infer<z.ZodObject<typeof logbookFilter>>;
export type RecordQuery = RecordFilter & PageInput & { vehicle_id?: number | undefined };

export function recordOrder(kind: Kind): ListOrder {
  return listOrder(kind, { started_at: 'time desc', id: 'int desc' });
}
