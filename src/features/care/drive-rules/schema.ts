import { z } from 'zod';
import { TimeOfDay } from '../../../domain/tariffs/schema.js';
import { Id, Timestamp } from '../../../platform/procedure/index.js';
import { DriverName, Purpose } from '../../history/index.js';
import { ofVehicle, Title } from '../schema.js';

export const driveRule = ofVehicle('drive_rule', 'drive_rules');

export const ENDS = ['start', 'end'] as const;

export const DriveRuleInput = z.object({
  name: Title,
  enabled: z.boolean().optional(),
  position: z.int32().min(1).optional().describe("Its place among the vehicle's rules. By default, the last"),
  start_geofence_id: Id.nullish().describe('Null is anywhere, but does not replace a deleted place'),
  end_geofence_id: Id.nullish().describe('Null is anywhere, but does not replace a deleted place'),
  weekdays: z.array(z.int32().min(1).max(7)).min(1).max(7).nullish().describe('Of the start. 1 is Monday'),
  start_time: TimeOfDay.nullish().describe("The earliest start, as HH:MM in the owner's zone"),
  end_time: TimeOfDay.nullish().describe(
    'It starts before this. Before `start_time`, the hours span midnight',
  ),
  purpose: Purpose.nullish(),
  driver: DriverName.nullish(),
});
export type DriveRuleInput = z.infer<typeof DriveRuleInput>;

export const DriveRule = z
  .object({
    id: Id,
    vehicle_id: Id,
    name: z.string(),
    position: z.int32().describe('From 1. The first rule that fits a drive marks it'),
    enabled: z.boolean(),
    start_geofence_id: Id.nullable(),
    end_geofence_id: Id.nullable(),
    deleted_start_place: z.string().nullable().describe('Its name. The rule is off until it has another'),
    deleted_end_place: z.string().nullable().describe('Its name. The rule is off until it has another'),
    weekdays: z.array(z.int32()).nullable(),
    start_time: z.string().nullable(),
    end_time: z.string().nullable(),
    purpose: Purpose.nullable(),
    driver: z.string().nullable(),
  })
  .meta({ id: 'DriveRule', description: 'Fills in the purpose and the driver of drives, by place and time' });
export type DriveRule = z.infer<typeof DriveRule>;

const MarkedDrive = z
  .object({
    drive_id: Id,
    started_at: Timestamp,
    start_place: z.string().nullable(),
    end_place: z.string().nullable(),
    rule_name: z.string(),
    purpose: Purpose.nullable().describe('Null if it stays as it is'),
    driver: z.string().nullable().describe('Null if it stays as it is'),
  })
  .meta({ id: 'MarkedDrive', description: 'What a rule gives one drive' });

export const Marking = z
  .object({ drive_count: z.int32(), drives: z.array(MarkedDrive).describe('The newest 100') })
  .meta({ id: 'DriveMarking', description: 'The past drives that the rules change, or would change' });
export type Marking = z.infer<typeof Marking>;
