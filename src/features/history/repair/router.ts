import { z } from 'zod';
import { SECOND } from '../../../domain/time.js';
import {
  type Caller,
  can,
  cursorPaging,
  Id,
  PERIOD_FIELDS,
  type Procedures,
  paging,
  period,
  procedureWith,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { deleteDeadLetters, listVehicleIds } from '../../../signals/index.js';
import { groupFilter, vehicle } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { RECORDS, timelineEdit } from '../resources.js';
import { replayLetters } from './dead-letters.js';
import { listEdits, makeEdit, undoEdit } from './edits.js';
import { turningIntoDrive } from './plans.js';
import { recompute } from './recompute.js';
import { report, staleSessions } from './report.sql.js';
import {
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
  times,
} from './schemas.js';
import { sessionProcedures } from './session-router.js';

type RepairNeeds = Needs<'db' | 'config' | 'clock' | 'signalLog' | 'intake' | 'worker' | 'directory'>;

const procedure = procedureWith({ tag: 'Data Repair' });

/** An open record with a sign more recent than this is in progress. */
const QUIET_S = 300;

/** Repair is for owners, even where it only reads. */
const ownVehicle = { ...vehicle, level: 'owner' } as const;
const vehicleFilter = {
  vehicle_id: Id.optional().describe('Default: all that you own'),
  group_id: Id.optional(),
};

async function ownedIds({ db, directory }: RepairNeeds, caller: Caller, only?: number): Promise<number[]> {
  const owned: number[] = [];
  for (const id of await listVehicleIds(db, visibleVehicleIds(caller, only)))
    if (await directory.may(caller, id, 'owner')) owned.push(id);
  return owned;
}

export const repairRouter = (needs: RepairNeeds): Procedures => ({
  report: procedure({
    summary: 'List what looks wrong in the history',
    route: 'GET /data-repair/report',
    access: can.read(ownVehicle, groupFilter),
  })
    .input(z.object({ ...vehicleFilter, problem: Problem.optional(), ...period, ...paging() }))
    .output(Report)
    .query(async ({ ctx, input }) => {
      const ids = await ownedIds(needs, ctx.caller, input.vehicle_id);
      return report(needs.db, ids, input, needs.clock.now() - QUIET_S * SECOND);
    }),

  staleSessions: procedure({
    summary: 'List the open drives and charges that have gone quiet',
    route: 'GET /data-repair/stale-sessions',
    access: can.read(ownVehicle, groupFilter),
  })
    .input(
      z.object({
        ...vehicleFilter,
        quiet_s: z.int32().min(0).default(QUIET_S).describe('Least time since the last sign'),
      }),
    )
    .output(StaleSessions)
    .query(async ({ ctx, input }) => {
      const ids = await ownedIds(needs, ctx.caller, input.vehicle_id);
      return staleSessions(needs.db, ids, needs.clock.now() - input.quiet_s * SECOND);
    }),

  recompute: procedure({
    summary: 'Compute a range of the history again',
    description: 'Edits stay. The range is widened to whole records. A preview writes nothing.',
    route: 'POST /data-repair/recompute',
    access: can.write(ownVehicle),
    audited: [...PERIOD_FIELDS, 'preview'],
  })
    .input(z.object({ vehicle_id: Id, ...period, preview: z.boolean().default(false) }))
    .output(Recomputation)
    .mutation(({ input }) => recompute(needs, input)),

  drive: sessionProcedures(needs, 'drive'),
  charging: sessionProcedures(needs, 'charge'),

  gapToDrive: procedure({
    summary: 'Turn a gap into a drive',
    route: 'POST /data-repair/gap/{id}/to-drive',
    access: can.write(RECORDS.gap),
    audited: ['reason'],
    errors: [409],
  })
    .input(z.object({ id: Id, ...times, reason: Reason.optional() }))
    .output(EditResult)
    .mutation(({ input }) => makeEdit(needs, { ...input, kind: 'gap' }, turningIntoDrive(input))),

  edits: procedure({
    summary: 'List edits, newest first',
    route: 'GET /data-repair/edits',
    paged: true,
    relations: [{ on: 'Vehicle', field: 'edits', args: { vehicle_id: 'id' } }],
    access: can.read(ownVehicle, groupFilter),
  })
    .input(z.object({ ...vehicleFilter, ...cursorPaging(), ...period }))
    .output(z.array(TimelineEdit))
    .query(async ({ ctx, input }) =>
      listEdits(ctx, needs.db, await ownedIds(needs, ctx.caller, input.vehicle_id), input),
    ),

  undo: procedure({
    summary: 'Undo an edit',
    route: 'POST /data-repair/edits/{edit_id}/undo',
    access: can.write(timelineEdit),
    errors: [409],
  })
    .input(z.object({ edit_id: Id }))
    .output(EditResult)
    .mutation(({ input }) => undoEdit(needs, input.edit_id)),

  replayDeadLetters: procedure({
    summary: 'Decode dead letters again',
    description: 'A letter that passes is stored and removed. It triggers no command.',
    route: 'POST /data-repair/dead-letters/replay',
    access: can.administer('write'),
    audited: ['ids', 'ts', 'vin'],
  })
    .input(ReplayInput)
    .output(ReplayResult)
    .mutation(({ input }) => replayLetters(needs, input)),

  discardDeadLetters: procedure({
    summary: 'Delete dead letters',
    route: 'POST /data-repair/dead-letters/discard',
    access: can.administer('write'),
    destructive: true,
    audited: ['ids'],
  })
    .input(z.object({ ids: LetterIds }))
    .output(
      z
        .object({ discarded: z.int32() })
        .meta({ id: 'DiscardResult', description: 'How many dead letters were discarded' }),
    )
    .mutation(async ({ input }) => ({ discarded: await deleteDeadLetters(needs.db, input.ids) })),
});
