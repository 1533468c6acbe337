import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  period,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { geofence } from '../../places/index.js';
import type { Needs } from '../needs.js';
import { ByVehicle, onVehicle } from '../schema.js';
import { markPast } from './marking.js';
import { addRule, changeRule, deleteRule, rulesOf } from './rules.js';
import { DriveRule, DriveRuleInput, driveRule, ENDS, Marking } from './schema.js';

const procedure = procedureWith({ tag: 'Care' });
const ByRule = z.object({ drive_rule_id: Id });
const Past = ByVehicle.extend(period);
const places = ENDS.map((end) => ({ ...geofence, param: `${end}_geofence_id` }));
/** The rules tell of the owner's places and habits. */
const asOwner = can.read({ ...vehicle, level: 'owner' });

export const driveRulesRouter = (needs: Needs<'db' | 'geofences' | 'settings'>): Procedures => ({
  list: procedure({
    summary: "List the rules that mark a vehicle's drives, in their order",
    route: 'GET /vehicles/{vehicle_id}/drive-rules',
    access: asOwner,
    relations: onVehicle('drive_rules'),
  })
    .input(ByVehicle)
    .output(z.array(DriveRule))
    .query(({ input }) => rulesOf(needs.db, input.vehicle_id)),

  create: procedure({
    summary: 'Add a rule that fills in purpose and driver',
    description: 'It marks new drives. It never changes what a person set.',
    route: 'POST /vehicles/{vehicle_id}/drive-rules',
    status: 201,
    access: can.write(vehicle, ...places),
  })
    .input(DriveRuleInput.extend(ByVehicle.shape))
    .output(DriveRule)
    .mutation(({ input: { vehicle_id, ...rule } }) => addRule(needs, vehicle_id, rule)),

  update: procedure({
    summary: 'Change or move a rule for drives',
    description: 'A field that is left out stays; null clears it.',
    route: 'PATCH /drive-rules/{drive_rule_id}',
    access: can.write(driveRule, ...places),
  })
    .input(DriveRuleInput.partial().extend(ByRule.shape))
    .output(DriveRule)
    .mutation(({ input: { drive_rule_id, ...changes } }) => changeRule(needs, drive_rule_id, changes)),

  delete: procedure({
    summary: 'Delete a rule for drives, keeping what it filled in',
    route: 'DELETE /drive-rules/{drive_rule_id}',
    access: can.write(driveRule),
  })
    .input(ByRule)
    .output(Message)
    .mutation(async ({ input }) => {
      await deleteRule(needs.db, input.drive_rule_id);
      return { message: 'The rule was deleted.' };
    }),

  preview: procedure({
    summary: 'Show what the rules would fill in on past drives',
    route: 'GET /vehicles/{vehicle_id}/drive-rules/preview',
    access: asOwner,
  })
    .input(Past)
    .output(Marking)
    .query(({ input }) => markPast(needs, input, { dryRun: true })),

  apply: procedure({
    summary: 'Apply the rules to past drives',
    description: 'Fills what is empty, and replaces what a rule filled in before.',
    route: 'POST /vehicles/{vehicle_id}/drive-rules/apply',
    access: can.write(vehicle),
  })
    .input(Past)
    .output(Marking)
    .mutation(({ input }) => markPast(needs, input, { dryRun: false })),
});
