import { z } from 'zod';
import { toMicros } from '../../../domain/time.js';
import { can, Id, type Procedures, procedureWith, TimeInput } from '../../../platform/procedure/index.js';
import { RECORDS } from '../resources.js';
import { type EditNeeds, makeEdit, previewEdit, previewMerge } from './edits.js';
import { closing, correcting, hiding, merging, splitting } from './plans.js';
import {
  ChargeCorrection,
  CloseInput,
  ClosePreview,
  DriveCorrection,
  EditResult,
  MergeInput,
  MergePreview,
  Reason,
} from './schemas.js';

/** The edits that drives and charges have in common. */
export function sessionProcedures(needs: EditNeeds, kind: 'drive' | 'charge'): Procedures {
  const base = `/data-repair/${kind === 'drive' ? 'drive' : 'charging'}/{id}` as const;
  const procedure = procedureWith({ tag: 'Data Repair', access: can.write(RECORDS[kind]), errors: [409] });
  const owned = { ...RECORDS[kind], level: 'owner' } as const;
  return {
    hide: procedure({
      summary: `Hide a ${kind} from every list and total`,
      description: "Undoing the edit brings it back. A drive's distance becomes a gap.",
      route: `DELETE ${base}`,
      destructive: true,
      audited: ['reason'],
    })
      .input(z.object({ id: Id, reason: Reason }))
      .output(EditResult)
      .mutation(({ input }) => makeEdit(needs, { ...input, kind }, hiding)),

    close: procedure({
      summary: `End a ${kind} at a given time`,
      route: `POST ${base}/close`,
      audited: ['ended_at', 'rule'],
    })
      .input(CloseInput)
      .output(EditResult)
      .mutation(({ input }) => makeEdit(needs, { kind, id: input.id, reason: input.rule }, closing(input))),

    preview: procedure({
      summary: `Show what closing a ${kind} would do`,
      route: `POST ${base}/preview`,
    })
      .input(CloseInput)
      .output(ClosePreview)
      .mutation(({ input }) => previewEdit(needs, kind, input.id, closing(input))),

    split: procedure({
      summary: `Split a ${kind} in two`,
      route: `POST ${base}/split`,
      audited: ['at', 'reason'],
    })
      .input(z.object({ id: Id, at: TimeInput, reason: Reason.optional() }))
      .output(EditResult)
      .mutation(({ input }) => makeEdit(needs, { ...input, kind }, splitting(toMicros(input.at)))),

    merge: procedure({
      summary: `Merge a ${kind} with another, and with those between them`,
      description: 'Its preview warns of a charge between two drives, and of purposes that differ.',
      route: `POST ${base}/merge`,
      access: can.write(RECORDS[kind], { ...RECORDS[kind], param: 'with_id' }),
      audited: ['reason'],
    })
      .input(MergeInput.extend({ reason: Reason.optional() }))
      .output(EditResult)
      .mutation(({ input }) => makeEdit(needs, { ...input, kind }, merging(input.with_id))),

    previewMerge: procedure({
      summary: `Show what merging a ${kind} would do, and what speaks against it`,
      route: `GET ${base}/merge/preview`,
      access: can.read(owned, { ...owned, param: 'with_id' }),
    })
      .input(MergeInput)
      .output(MergePreview)
      .query(({ input }) => previewMerge(needs, kind, input.id, input.with_id)),

    correct: procedure({ summary: `Correct a ${kind}'s values`, route: `PUT ${base}`, audited: ['reason'] })
      .input(kind === 'drive' ? DriveCorrection : ChargeCorrection)
      .output(EditResult)
      .mutation(({ input: { id, reason, ...values } }) =>
        makeEdit(needs, { kind, id, reason }, correcting(values)),
      ),
  };
}
