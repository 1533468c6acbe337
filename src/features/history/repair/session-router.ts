import { z } from 'zod';
import { toMicros } from '../../../domain/time.js';
import { can, Id, procedure, TimeInput } from '../../../platform/procedure/index.js';
import { makeEdit, previewEdit } from './edits.js';
import { closing, hiding, merging, splitting } from './plans.js';
import { RECORDS } from './resources.js';
import { CloseInput, ClosePreview, EditResult, Reason, tag } from './schemas.js';

/** The edits that drives and charges have in common. tRPC infers the type, which clients are built from. */
export function sessionProcedures(kind: 'drive' | 'charge', path: 'drive' | 'charging') {
  const base = `/data-repair/${path}/{id}` as const;
  const meta = { tag, access: can.write(RECORDS[kind]), errors: [409] };
  return {
    hide: procedure({
      ...meta,
      summary: `Hide a ${kind} from every list and total`,
      description: "Undoing the edit brings it back. A drive's distance becomes a gap.",
      route: `DELETE ${base}`,
      destructive: true,
      audited: ['reason'],
    })
      .input(z.object({ id: Id, reason: Reason }))
      .output(EditResult)
      .mutation(({ ctx, input }) => makeEdit(ctx.services, { ...input, kind }, hiding)),

    close: procedure({
      ...meta,
      summary: `End a ${kind} at a given time`,
      route: `POST ${base}/close`,
      audited: ['ended_at', 'rule'],
    })
      .input(CloseInput)
      .output(EditResult)
      .mutation(({ ctx, input }) =>
        makeEdit(ctx.services, { kind, id: input.id, reason: input.rule }, closing(input)),
      ),

    preview: procedure({
      ...meta,
      summary: `Show what closing a ${kind} would do`,
      route: `POST ${base}/preview`,
    })
      .input(CloseInput)
      .output(ClosePreview)
      .mutation(({ ctx, input }) => previewEdit(ctx.services, kind, input.id, closing(input))),

    split: procedure({
      ...meta,
      summary: `Split a ${kind} in two`,
      route: `POST ${base}/split`,
      audited: ['at'],
    })
      .input(z.object({ id: Id, at: TimeInput, reason: Reason.optional() }))
      .output(EditResult)
      .mutation(({ ctx, input }) =>
        makeEdit(ctx.services, { ...input, kind }, splitting(toMicros(input.at))),
      ),

    merge: procedure({
      ...meta,
      summary: `Merge a ${kind} with another, and with those between them`,
      route: `POST ${base}/merge`,
      access: can.write(RECORDS[kind], { ...RECORDS[kind], param: 'with_id' }),
    })
      .input(
        z.object({
          id: Id,
          with_id: Id.optional().describe('Default: the next one'),
          reason: Reason.optional(),
        }),
      )
      .output(EditResult)
      .mutation(({ ctx, input }) => makeEdit(ctx.services, { ...input, kind }, merging(input.with_id))),
  };
}
