import { z } from 'zod';
import { SECOND } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  paging,
  period,
  procedure,
  router,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { discardLetters, replayLetters } from './dead-letters.js';
import { listEdits, makeEdit, undoEdit } from './edits.js';
import { correcting, turningIntoDrive } from './plans.js';
import { recompute } from './recompute.js';
import { report, staleSessions } from './report.js';
import { ownVehicle, RECORDS, timelineEdit } from './resources.js';
import {
  ChargeCorrection,
  DriveCorrection,
  EditResult,
  LetterIds,
  Problem,
  Reason,
  Recomputation,
  ReplayInput,
  ReplayResult,
  Report,
  StaleSessions,
  TimelineEdit,
  tag,
  times,
} from './schemas.js';
import { sessionProcedures } from './session-router.js';

/** An open record with a sign more recent than this is in progress. */
const QUIET_S = 300;

const vehicleFilter = { vehicle_id: Id.optional().describe('Default: all that you own') };

async function ownedVehicleIds(
  { caller, services }: CallContext,
  only: number | undefined,
): Promise<number[]> {
  const visible = await services.db.query<{ id: number }>(
    'select id from vehicles where $1::int[] is null or id = any($1)',
    [visibleVehicleIds(caller, only)],
  );
  const owned: number[] = [];
  for (const { id } of visible) if (await services.directory.may(caller, id, 'owner')) owned.push(id);
  return owned;
}

export const repairRouter = router({
  report: procedure({
    tag,
    summary: 'List what looks wrong in the history',
    route: 'GET /data-repair/report',
    access: can.read(ownVehicle),
  })
    .input(z.object({ ...vehicleFilter, problem: Problem.optional(), ...period, ...paging() }))
    .output(Report)
    .query(async ({ ctx, input }) =>
      report(
        ctx.services.db,
        await ownedVehicleIds(ctx, input.vehicle_id),
        input,
        ctx.services.clock.now() - QUIET_S * SECOND,
      ),
    ),

  staleSessions: procedure({
    tag,
    summary: 'List the open drives and charges that have gone quiet',
    route: 'GET /data-repair/stale-sessions',
    access: can.read(ownVehicle),
  })
    .input(
      z.object({
        ...vehicleFilter,
        quiet_s: z.int32().min(0).default(QUIET_S).describe('Least time since the last sign'),
      }),
    )
    .output(StaleSessions)
    .query(async ({ ctx, input }) => {
      const { db, clock } = ctx.services;
      return staleSessions(
        db,
        await ownedVehicleIds(ctx, input.vehicle_id),
        clock.now() - input.quiet_s * SECOND,
      );
    }),

  recompute: procedure({
    tag,
    summary: 'Compute a range of the history again',
    description: 'Edits stay. The range is widened to whole records. A preview writes nothing.',
    route: 'POST /data-repair/recompute',
    access: can.write(ownVehicle),
    audited: ['from', 'to', 'preview'],
  })
    .input(z.object({ vehicle_id: Id, ...period, preview: z.boolean().default(false) }))
    .output(Recomputation)
    .mutation(({ ctx, input }) => recompute(ctx.services, input)),

  drive: router({
    ...sessionProcedures('drive', 'drive'),
    correct: procedure({
      tag,
      summary: "Correct a drive's values",
      route: 'PUT /data-repair/drive/{id}',
      access: can.write(RECORDS.drive),
      errors: [409],
    })
      .input(DriveCorrection)
      .output(EditResult)
      .mutation(({ ctx, input: { id, reason, ...values } }) =>
        makeEdit(ctx.services, { kind: 'drive', id, reason }, correcting(values)),
      ),
  }),

  charging: router({
    ...sessionProcedures('charge', 'charging'),
    correct: procedure({
      tag,
      summary: "Correct a charge's values",
      route: 'PUT /data-repair/charging/{id}',
      access: can.write(RECORDS.charge),
      errors: [409],
    })
      .input(ChargeCorrection)
      .output(EditResult)
      .mutation(({ ctx, input: { id, reason, ...values } }) =>
        makeEdit(ctx.services, { kind: 'charge', id, reason }, correcting(values)),
      ),
  }),

  gapToDrive: procedure({
    tag,
    summary: 'Turn a gap into a drive',
    route: 'POST /data-repair/gap/{id}/to-drive',
    access: can.write(RECORDS.gap),
    errors: [409],
  })
    .input(z.object({ id: Id, ...times, reason: Reason.optional() }))
    .output(EditResult)
    .mutation(({ ctx, input }) => makeEdit(ctx.services, { ...input, kind: 'gap' }, turningIntoDrive(input))),

  edits: procedure({
    tag,
    summary: 'List edits, newest first',
    route: 'GET /data-repair/edits',
    access: can.read(ownVehicle),
  })
    .input(z.object({ ...vehicleFilter, ...paging() }))
    .output(z.array(TimelineEdit))
    .query(async ({ ctx, input }) =>
      listEdits(ctx.services.db, await ownedVehicleIds(ctx, input.vehicle_id), input),
    ),

  undo: procedure({
    tag,
    summary: 'Undo an edit',
    route: 'POST /data-repair/edits/{edit_id}/undo',
    access: can.write(timelineEdit),
    errors: [409],
  })
    .input(z.object({ edit_id: Id }))
    .output(EditResult)
    .mutation(({ ctx, input }) => undoEdit(ctx.services, input.edit_id)),

  replayDeadLetters: procedure({
    tag,
    summary: 'Decode dead letters again',
    description: 'A letter that passes is stored and removed. It triggers no command.',
    route: 'POST /data-repair/dead-letters/replay',
    access: can.administer('write'),
    audited: ['ids', 'ts', 'vin'],
  })
    .input(ReplayInput)
    .output(ReplayResult)
    .mutation(({ ctx, input }) => replayLetters(ctx.services, input)),

  discardDeadLetters: procedure({
    tag,
    summary: 'Delete dead letters',
    route: 'POST /data-repair/dead-letters/discard',
    access: can.administer('write'),
    destructive: true,
    audited: ['ids'],
  })
    .input(z.object({ ids: LetterIds }))
    .output(z.object({ discarded: z.int32() }).meta({ id: 'DiscardResult' }))
    .mutation(async ({ ctx, input }) => ({ discarded: await discardLetters(ctx.services, input.ids) })),
});
