import type { ZodObject } from 'zod';
import { AppError, badRequest, defineError } from '../../../domain/errors.js';
import type { Json } from '../../../domain/signals/types.js';
import {
  type Call,
  type Caller,
  type Context,
  invalidInput,
  type ProcedureMeta,
  toAppError,
} from '../../../platform/procedure/index.js';
import { checkInput } from '../../../platform/procedure/input-check.js';
import { parseCommand } from '../../../tesla/commands/index.js';
import { checkOwnership } from '../../accounts/access/ownership.js';
import { checkStanding } from '../../accounts/access/policy.js';
import { bound, MAX_ROWS } from './bounds.js';
import { CHOSEN } from './chosen.js';
import { commandSignatures, descriptionOf, type InputSchema, inputSchemaOf } from './describe.js';
import { linksOf, type ToolLink } from './links.js';

const unknownTool = defineError('UNKNOWN_TOOL', 400, 'No tool has this name.');

const SEND_COMMAND = 'commands.send';
/** A new automation's reply holds the secret that starts it. */
const SECRET_FIELD = 'webhook_token';

export interface Tool {
  /** `vehicles_list` */
  name: string;
  /** `vehicles.list` */
  path: string;
  description: string;
  inputSchema: InputSchema;
  /** It is a mutation. */
  changes: boolean;
  /** It acts on a car, overwrites something, or may do so later. So far, every change does. */
  destructive: boolean;
}

export interface ToolResult {
  result: Json;
  truncated: boolean;
  links: ToolLink[];
}

/** What a tool needs of its procedure. */
interface Procedure {
  path: string;
  type: Call['type'];
  meta: ProcedureMeta;
  input: ZodObject | undefined;
  call(ctx: Context, input: unknown, signal?: AbortSignal): Promise<unknown>;
}

type Arguments = Record<string, Json>;

/** An unknown field is refused: a filter that was silently dropped would give a wrong answer. */
function argumentsFor({ input }: Procedure, given: unknown): Arguments {
  const args = given ?? {};
  if (typeof args !== 'object' || Array.isArray(args)) throw badRequest('The arguments must be an object.');
  const shape = input?.shape ?? {};
  const stray = Object.keys(args).find((key) => !Object.hasOwn(shape, key));
  if (stray !== undefined) {
    const known = Object.keys(shape).join(', ') || 'none';
    throw badRequest(`Unknown argument ${JSON.stringify(stray.slice(0, 60))}. The arguments are: ${known}.`);
  }
  // Models write null for a field that they mean to leave out.
  return Object.fromEntries(
    Object.entries(args).filter(([key, value]) => value !== null || shape[key].safeParse(null).success),
  );
}

function toolOf(name: string, { path, type, meta, input }: Procedure): Tool {
  const hint = path === SEND_COMMAND ? commandSignatures() : CHOSEN[path]?.hint;
  const changes = type === 'mutation';
  const description = descriptionOf(meta, hint);
  return { name, path, description, inputSchema: inputSchemaOf(input), changes, destructive: changes };
}

/** The chosen procedures, as tools for Helix and MCP. */
export class Tools {
  private readonly procedures = new Map<string, Procedure>();
  private described: Tool[] | undefined;

  /** Called once the router exists, which depends on the features and so cannot be imported here. */
  adopt(procedures: Procedure[]): void {
    for (const path of Object.keys(CHOSEN)) {
      const procedure = procedures.find((one) => one.path === path);
      if (!procedure) throw new Error(`${path} is chosen as a tool, but is no procedure.`);
      this.procedures.set(path.replaceAll('.', '_'), procedure);
    }
  }

  list(): Tool[] {
    this.described ??= [...this.procedures].map(([name, procedure]) => toolOf(name, procedure));
    return this.described;
  }

  find(name: string): Tool | undefined {
    return this.list().find((tool) => tool.name === name);
  }

  /** The tools that the caller's role and key allow, on some vehicle. */
  usableBy(ctx: Context, caller: Caller): Tool[] {
    return this.list().filter(({ name }) => {
      const { path, type, meta } = this.procedureOf(name);
      const ofVehicle = meta.access.resources.find(({ owner }) => owner === 'self' || owner === 'vehicle');
      try {
        checkStanding({ ctx, path, type, meta, input: ofVehicle ? { [ofVehicle.param]: 1 } : {} }, caller);
        return true;
      } catch (error) {
        if (error instanceof AppError) return false;
        throw error;
      }
    });
  }

  /** Runs the procedure through the gate, as the request's caller. Throws its AppError. */
  async call(ctx: Context, name: string, given: unknown, signal?: AbortSignal): Promise<ToolResult> {
    const procedure = this.procedureOf(name);
    const args = argumentsFor(procedure, given);
    // One more than is kept, so that a full page is never taken for the whole list.
    const input = procedure.input?.shape.limit ? { limit: MAX_ROWS + 1, ...args } : args;
    const output = await procedure
      .call({ services: ctx.services, request: ctx.request }, input, signal)
      .catch((error: unknown) => Promise.reject(toAppError(error)));
    const text = JSON.stringify(output ?? null, (key, value) => (key === SECRET_FIELD ? undefined : value));
    const { result, kept, truncated } = bound(JSON.parse(text));
    return { result, truncated, links: linksOf(CHOSEN[procedure.path]?.rows, args, kept) };
  }

  /** Checks the input and the caller's right to it. Nothing runs, so no budget is spent or entry audited. */
  async check(ctx: Context, name: string, given: unknown): Promise<{ args: Json }> {
    const procedure = this.procedureOf(name);
    const { path, type, meta, input } = procedure;
    const args = argumentsFor(procedure, given);
    checkInput(args);
    const call = { ctx, path, type, meta, input: args };
    const caller = await ctx.services.gate.identify(ctx.request);
    checkStanding(call, caller);
    await checkOwnership(call, caller);
    const parsed = await input?.safeParseAsync(args);
    if (parsed?.error) throw invalidInput(parsed.error);
    if (path === SEND_COMMAND) parseCommand(String(args.command), args.params);
    return { args };
  }

  private procedureOf(name: string): Procedure {
    const procedure = this.procedures.get(name);
    if (!procedure) throw unknownTool(`No tool is named ${JSON.stringify(name.slice(0, 60))}.`);
    return procedure;
  }
}

declare module '../../../platform/services.js' {
  interface Services {
    tools: Tools;
  }
}
