import { z } from 'zod';
import {
  can,
  Id,
  JsonValue,
  type Procedures,
  procedureWith,
  visible,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, vehicle } from '../../accounts/index.js';
import { chargingSession, drive } from '../../history/index.js';
import { Draft, type DraftNeeds, DraftRequest, draftRule } from './rules.js';
import { type SummaryNeeds, writeSummary } from './summaries.js';

const procedure = procedureWith({ tag: 'Helix', feature: ['summaries'], errors: [429, 502, 503] });

const Month = z.string().regex(/^20\d\d-(0[1-9]|1[0-2])$/, 'Expected a month such as 2025-03');
const Summary = z
  .object({
    summary: z.string().describe("The model's words, as plain text"),
    figures: JsonValue.describe('What it was given, in your units'),
  })
  .meta({ id: 'AiSummary', description: 'A summary in prose, with the figures that it was written from' });

export const summariesRouter = (needs: SummaryNeeds): Procedures => ({
  drive: procedure({
    summary: 'Have the model summarise a drive',
    route: 'POST /ai/summaries/drive/{drive_id}',
    access: can.read(drive),
  })
    .input(z.object({ drive_id: Id }))
    .output(Summary)
    .mutation(({ ctx, input, signal }) => writeSummary(needs, ctx, input, signal)),

  charge: procedure({
    summary: 'Have the model summarise a charge',
    route: 'POST /ai/summaries/charge/{session_id}',
    access: can.read(chargingSession),
  })
    .input(z.object({ session_id: Id }))
    .output(Summary)
    .mutation(({ ctx, input, signal }) => writeSummary(needs, ctx, input, signal)),

  month: procedure({
    summary: 'Have the model summarise a month, beside the month before',
    route: 'POST /ai/summaries/month',
    access: can.read(...FLEET),
  })
    .input(
      z.object({
        ...fleetFilter,
        month: Month.optional().describe('In your time zone; by default this one'),
      }),
    )
    .output(Summary)
    .mutation(({ ctx, input, signal }) => writeSummary(needs, ctx, input, signal)),
});

export const aiRulesRouter = (needs: DraftNeeds): Procedures => ({
  draft: procedure({
    feature: ['rules'],
    summary: 'Turn a sentence into a draft alert rule or automation',
    description: 'The draft has passed the checks of its create call. Nothing is stored.',
    route: 'POST /ai/rules/draft',
    access: can.write(visible(vehicle)),
  })
    .input(DraftRequest)
    .output(Draft)
    .mutation(({ ctx, input, signal }) => draftRule(needs, ctx, input, signal)),
});
