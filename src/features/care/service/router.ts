import { z } from 'zod';
import {
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { dateRange, resolveDates, vehicle } from '../../accounts/index.js';
import type { CarNeeds } from '../car.js';
import { ReminderEntity, ServiceEntity } from '../entities.js';
import { ByVehicle, onVehicle } from '../schema.js';
import { changeService, logService, serviceCosts, servicesIn } from './log.js';
import { addReminder, changeReminder, getReminder, listReminders } from './reminders.js';
import {
  Reminder,
  ReminderInput,
  reminder,
  ServiceCosts,
  ServiceInput,
  ServiceRecord,
  service,
} from './schema.js';

const procedure = procedureWith({ tag: 'Care' });
const ORDER = listOrder('services', { done_on: 'text desc', id: 'int desc' });
const ByService = z.object({ service_id: Id });
const ByReminder = z.object({ reminder_id: Id });

export const servicesRouter = (needs: CarNeeds): Procedures => ({
  list: procedure({
    summary: "List a vehicle's services, newest first",
    route: 'GET /vehicles/{vehicle_id}/services',
    paged: true,
    access: can.read(vehicle),
    relations: onVehicle('services'),
  })
    .input(ByVehicle.extend({ ...dateRange, ...cursorPaging() }))
    .output(z.array(ServiceRecord))
    .query(async ({ ctx, input }) => {
      const where = servicesIn(input.vehicle_id, await resolveDates(needs.settings, ctx.caller, input));
      return findPage(ctx, ORDER, input, { db: needs.db, entity: ServiceEntity, where });
    }),

  costs: procedure({
    summary: "Total the cost of a vehicle's services",
    route: 'GET /vehicles/{vehicle_id}/service-costs',
    access: can.read(vehicle),
    graphql: 'serviceCosts',
    relations: onVehicle('service_costs'),
  })
    .input(ByVehicle.extend(dateRange))
    .output(ServiceCosts)
    .query(async ({ ctx, input }) =>
      serviceCosts(needs.db, input.vehicle_id, await resolveDates(needs.settings, ctx.caller, input)),
    ),

  create: procedure({
    summary: 'Log a service',
    description:
      'With `reminder_id`, a repeating reminder moves on from this service, and any other is done.',
    route: 'POST /vehicles/{vehicle_id}/services',
    status: 201,
    access: can.write(vehicle, reminder),
  })
    .input(ServiceInput.extend({ ...ByVehicle.shape, reminder_id: Id.optional() }))
    .output(ServiceRecord)
    .mutation(({ input }) => logService(needs, input)),

  update: procedure({
    summary: 'Change a service',
    description: 'A field that is left out stays. Its reminder follows a new day or odometer.',
    route: 'PATCH /services/{service_id}',
    access: can.write(service),
  })
    .input(ServiceInput.partial().extend(ByService.shape))
    .output(ServiceRecord)
    .mutation(({ input: { service_id, ...changes } }) => changeService(needs, service_id, changes)),

  delete: procedure({
    summary: 'Delete a service, leaving its reminder as it is',
    route: 'DELETE /services/{service_id}',
    access: can.write(service),
  })
    .input(ByService)
    .output(Message)
    .mutation(async ({ input }) => {
      await needs.db.em().nativeDelete(ServiceEntity, input.service_id);
      return { message: 'The service was deleted.' };
    }),
});

export const remindersRouter = (needs: CarNeeds): Procedures => ({
  list: procedure({
    summary: "List a vehicle's reminders, the most urgent first",
    route: 'GET /vehicles/{vehicle_id}/reminders',
    access: can.read(vehicle),
    relations: onVehicle('reminders'),
  })
    .input(ByVehicle)
    .output(z.array(Reminder))
    .query(({ input }) => listReminders(needs, input.vehicle_id)),

  get: procedure({
    summary: 'Get a reminder',
    route: 'GET /reminders/{reminder_id}',
    access: can.read(reminder),
    graphql: 'reminder',
    relations: [{ on: 'ServiceRecord', field: 'reminder', args: { reminder_id: 'reminder_id' } }],
  })
    .input(ByReminder)
    .output(Reminder)
    .query(({ input }) => getReminder(needs, input.reminder_id)),

  create: procedure({
    summary: 'Add a reminder by date or distance',
    description:
      "The vehicle's owner is told once, on each channel that takes messages of the severity `info`.",
    route: 'POST /vehicles/{vehicle_id}/reminders',
    status: 201,
    access: can.write(vehicle),
  })
    .input(ReminderInput.extend(ByVehicle.shape))
    .output(Reminder)
    .mutation(({ ctx, input }) => addReminder(needs, ctx.caller.userId, input)),

  update: procedure({
    summary: 'Change a reminder',
    description: 'A field that is left out stays. With a new date or reading, the owner is told again.',
    route: 'PATCH /reminders/{reminder_id}',
    access: can.write(reminder),
  })
    .input(ReminderInput.partial().extend(ByReminder.shape))
    .output(Reminder)
    .mutation(({ input: { reminder_id, ...changes } }) => changeReminder(needs, reminder_id, changes)),

  delete: procedure({
    summary: 'Delete a reminder, keeping its services',
    route: 'DELETE /reminders/{reminder_id}',
    access: can.write(reminder),
  })
    .input(ByReminder)
    .output(Message)
    .mutation(async ({ input }) => {
      await needs.db.em().nativeDelete(ReminderEntity, input.reminder_id);
      return { message: 'The reminder was deleted.' };
    }),
});
