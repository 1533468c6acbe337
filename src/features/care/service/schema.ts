import { z } from 'zod';
import { REMINDER_STATES } from '../../../domain/care/reminders.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import { DateInput, Id, Measure, Timestamp } from '../../../platform/procedure/index.js';
import { Totals } from '../../history/index.js';
import { Metres, Notes, ofVehicle, Title } from '../schema.js';

export const service = ofVehicle('service', 'service_records');
export const reminder = ofVehicle('reminder', 'service_reminders');

export const ServiceInput = z.object({
  title: Title,
  done_on: DateInput.optional().describe('By default, today'),
  odometer_m: Metres.nullish().describe("By default, the car's on that day, if it is known"),
  cost: z.number().min(0).max(1e9).nullish(),
  currency: Currency.nullish().describe("By default, the owner's"),
  notes: Notes.nullish(),
});
export type ServiceInput = z.infer<typeof ServiceInput>;

export const ServiceRecord = z
  .object({
    id: Id,
    vehicle_id: Id,
    reminder_id: Id.nullable().describe('The reminder that it answered'),
    title: z.string(),
    done_on: z.iso.date(),
    odometer_m: Measure,
    cost: Measure,
    currency: z.string().nullable(),
    notes: z.string().nullable(),
  })
  .meta({ id: 'ServiceRecord', description: 'Work that was done on a vehicle, with its cost' });

export const ServiceCosts = z
  .object({
    service_count: z.int32(),
    unpriced_service_count: z.int32().describe('Services that `costs` leaves out'),
    costs: Totals.shape.costs,
  })
  .meta({ id: 'ServiceCosts', description: "What a vehicle's services cost over a period" });

export const ReminderInput = z.object({
  title: Title,
  due_on: DateInput.nullish().describe('By default, `every_months` from today'),
  due_odometer_m: Metres.nullish().describe('By default, `every_m` from the present odometer'),
  every_months: z.int32().min(1).max(240).nullish(),
  every_m: Metres.min(1000).nullish(),
  notice_days: z.int32().min(0).max(365).nullish().describe('Tell the owner so many days ahead'),
  notice_m: Metres.nullish().describe('Tell the owner so far ahead'),
});
export type ReminderInput = z.infer<typeof ReminderInput>;

export const Reminder = z
  .object({
    id: Id,
    vehicle_id: Id,
    title: z.string(),
    due_on: z.iso.date().nullable(),
    due_odometer_m: Measure,
    every_months: z.int32().nullable(),
    every_m: Measure,
    notice_days: z.int32().nullable(),
    notice_m: Measure,
    status: z.enum(REMINDER_STATES).meta({
      id: 'ReminderStatus',
      description: 'How near a reminder is. It is `soon` within its notice',
    }),
    days_left: z.int32().nullable().describe('Negative when overdue'),
    distance_left_m: Measure.describe('Negative when overdue'),
    notified_at: Timestamp.nullable().describe("When it went to the owner's channels, if there were any"),
  })
  .meta({
    id: 'Reminder',
    description: 'Work that is due on a date or at an odometer reading, whichever comes first',
  });
export type Reminder = z.infer<typeof Reminder>;
