import { z } from 'zod';
import {
  type CallContext,
  type Period,
  periodBounds,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { Drive } from '../timeline/schema.js';

export const Purpose = Drive.shape.purpose.unwrap();
export const DriveTag = z
  .string()
  .trim()
  .min(1)
  .max(50)
  .regex(/^\P{Cc}*$/u, 'Expected no control characters');

export const logbookFilter = {
  tag: DriveTag.optional().describe('Only drives with this tag'),
  purpose: Purpose.optional(),
  classified: z.boolean().optional().describe('Only drives with, or without, a purpose'),
};

type LogbookFilter = z.infer<z.ZodObject<typeof logbookFilter>>;
type DriveSelection = LogbookFilter & Period & { vehicle_id?: number | undefined };

/** A condition on `drives`, with its parameters $1 to $6. */
export function selectDrives(ctx: CallContext, query: DriveSelection): { where: string; params: unknown[] } {
  const { from, to } = periodBounds(query);
  const { tag = null, purpose = null, classified = null } = query;
  return {
    where: `($1::int[] is null or vehicle_id = any($1)) and started_at >= $2 and started_at < $3
      and ($4::text is null or (tags <> '{}' and tags @> array[$4::text]))
      and ($5::text is null or purpose = $5) and ($6::boolean is null or (purpose is not null) = $6)`,
    params: [visibleVehicleIds(ctx.caller, query.vehicle_id), from, to, tag, purpose, classified],
  };
}

export function listDrives(
  ctx: CallContext,
  query: DriveSelection & { limit: number; offset?: number },
): Promise<Drive[]> {
  if ((query.tag ?? query.purpose ?? query.classified) === undefined)
    return ctx.services.drives.list(ctx, query);
  const { where, params } = selectDrives(ctx, query);
  return ctx.services.db.query(
    `select * from drives where ${where} order by started_at desc, id desc limit $7 offset $8`,
    [...params, query.limit, query.offset ?? 0],
  );
}
