import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import {
  can,
  cursorPaging,
  Id,
  invalidInput,
  type Procedures,
  period,
  procedureWith,
  type RequestInfo,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { COMMANDS, CommandParams, isDestructiveCommand } from '../../../tesla/commands/index.js';
import { FLEET, fleetFilter, vehicle, vehicleIdOf } from '../../accounts/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import type { Commands } from './commands.js';
import { readSchedules } from './schedules.js';
import {
  CarSchedules,
  CommandInfo,
  CommandRecord,
  CommandReply,
  CommandStatus,
  IdempotencyKey,
} from './schema.js';
import { commandVariants } from './variants.js';

const procedure = procedureWith({ tag: 'Commands' });
export const IdOrVin: z.ZodType<string | number, string | number> = z
  .union([Id, z.string().regex(/^([1-9]\d{0,8}|[A-Za-z0-9]{17})$/)])
  .describe('An id or a VIN');
const historyFilter = {
  command: z.string().optional(),
  status: CommandStatus.optional(),
  ...cursorPaging(),
  ...period,
};

let catalogue: CommandInfo[] | undefined;

export function describeCommands(): CommandInfo[] {
  catalogue ??= Object.entries(COMMANDS).map(([name, { group, upstream, params }]) => ({
    name,
    group,
    upstream,
    destructive: isDestructiveCommand(name),
    params_schema: { ...z.toJSONSchema(params, { io: 'input' }) },
  }));
  return catalogue;
}

export function idempotencyKeyOf({ headers }: RequestInfo, field: string | undefined): string | undefined {
  const header = IdempotencyKey.optional().safeParse(headers['idempotency-key']);
  if (!header.success) throw invalidInput(header.error, ['Idempotency-Key']);
  if (field && header.data && field !== header.data) {
    throw badRequest('idempotency_key differs from the Idempotency-Key header. Send one of them.');
  }
  return field ?? header.data;
}

export const commandsRouter = (
  needs: Needs<'registry'> & { commands: Commands; tesla: TeslaLink },
): Procedures => ({
  list: procedure({
    summary: 'List the commands and their parameters',
    route: 'GET /commands',
    access: can.read(),
  })
    .input(z.object({}))
    .output(z.array(CommandInfo))
    .query(describeCommands),

  send: procedure({
    summary: 'Send a command to a vehicle',
    description: 'A command that the car had already carried out is a success. A refusal is a 409.',
    route: 'POST /vehicles/{vehicle_id}/command',
    access: can.command(vehicle),
    destructive: ({ command }) => isDestructiveCommand(command),
    audited: ['command', 'wake'],
    variants: commandVariants,
    errors: [409, 422, 502, 503, 504],
  })
    .input(
      z.object({
        vehicle_id: IdOrVin,
        command: z.string().describe('A name from `GET /commands`'),
        params: CommandParams.nullish(),
        wake: z.boolean().optional().describe('Wake a sleeping car and wait for it first'),
        idempotency_key: IdempotencyKey.optional().describe('In place of the `Idempotency-Key` header'),
      }),
    )
    .output(CommandReply)
    .mutation(async ({ ctx, input: { vehicle_id, idempotency_key, ...order } }) =>
      needs.commands.send({
        ...order,
        caller: ctx.caller,
        vehicleId: (await vehicleIdOf(needs, vehicle_id)) ?? vehicle.missing(),
        idempotencyKey: idempotencyKeyOf(ctx.request, idempotency_key),
        source: ctx.request.transport === 'home_assistant' ? 'home_assistant' : 'api',
      }),
    ),

  schedules: procedure({
    summary: "List a vehicle's charge and precondition schedules",
    description: 'One billed data call. It never wakes the car.',
    route: 'GET /vehicles/{vehicle_id}/schedules',
    access: can.read(vehicle),
    scarce: true,
    errors: [401, 409, 429, 502, 503],
  })
    .input(z.object({ vehicle_id: Id }))
    .output(CarSchedules)
    .query(({ ctx, input }) => readSchedules(needs.tesla, input.vehicle_id, ctx.caller.userId)),

  history: procedure({
    summary: 'List the commands that were sent, newest first',
    route: 'GET /commands/history',
    relations: [{ on: 'Group', field: 'commands', args: { group_id: 'id' } }],
    paged: true,
    access: can.read(...FLEET),
  })
    .input(z.object({ ...fleetFilter, ...historyFilter }))
    .output(z.array(CommandRecord))
    .query(({ ctx, input }) =>
      needs.commands.history.list(visibleVehicleIds(ctx.caller, input.vehicle_id), input, ctx),
    ),

  ofVehicle: procedure({
    summary: "List a vehicle's commands, newest first",
    route: 'GET /vehicles/{vehicle_id}/commands',
    paged: true,
    access: can.read(vehicle),
    relations: [{ on: 'Vehicle', field: 'commands', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ vehicle_id: Id, ...historyFilter }))
    .output(z.array(CommandRecord))
    .query(({ ctx, input }) => needs.commands.history.list([input.vehicle_id], input, ctx)),
});
