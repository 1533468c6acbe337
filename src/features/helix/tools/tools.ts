import { AppError, badRequest, defineError } from '../../../domain/errors.js';
import type { Json } from '../../../domain/signals/types.js';
import {
  type Caller,
  type Context,
  invalidInput,
  router,
  toAppError,
} from '../../../platform/procedure/index.js';
import { checkInput } from '../../../platform/procedure/input-check.js';
import { listProcedures, type ProcedureInfo } from '../../../platform/procedure/list.js';
import { parseCommand } from '../../../tesla/commands/index.js';
import { checkStanding } from '../../accounts/index.js';
import type { Offers } from '../../module.js';
import { bound, MAX_ROWS } from './bounds.js';
import { CHOSEN } from './chosen.js';
import { commandSignatures, type InputSchema, inputSchemaOf } from './describe.js';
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
  /** A mutation. Each is destructive: it acts on a car, overwrites something, or may do so later. */
  changes: boolean;
}

export interface ToolResult {
  result: Json;
  truncated: boolean;
  links: ToolLink[];
}

type Arguments = Record<string, Json>;

/** An unknown field is refused: a filter that was silently dropped would give a wrong answer. */
function argumentsFor({ input }: ProcedureInfo, given: unknown): Arguments {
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

function toolOf(name: string, { path, type, meta, input }: ProcedureInfo): Tool {
  const hint = path === SEND_COMMAND ? commandSignatures() : CHOSEN[path]?.hint;
  const description = [`${meta.summary}.`, meta.description, hint].filter(Boolean).join(' ');
  const inputSchema = inputSchemaOf(input);
  for (const field of CHOSEN[path]?.unlisted ?? []) delete inputSchema.properties[field];
  return { name, path, description, inputSchema, changes: type === 'mutation' };
}

/** The chosen procedures, as tools for Helix and MCP. */
export class Tools {
  private chosen: Map<string, ProcedureInfo> | undefined;
  private described: Tool[] | undefined;

  constructor(private readonly offers: Offers) {}

  private get procedures(): Map<string, ProcedureInfo> {
    if (this.chosen) return this.chosen;
    const all = listProcedures(router(this.offers.routers));
    const entries = Object.keys(CHOSEN).map((path) => {
      const procedure = all.find((one) => one.path === path);
      if (!procedure) throw new Error(`${path} is chosen as a tool, but is no procedure.`);
      return [path.replaceAll('.', '_'), procedure] as const;
    });
    this.chosen = new Map(entries);
    return this.chosen;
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
      .call({ ...ctx, relation: undefined, transfer: undefined }, input, signal)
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
    await ctx.gate.check({ ctx, path, type, meta, input: args });
    const parsed = await input?.safeParseAsync(args);
    if (parsed?.error) throw invalidInput(parsed.error);
    if (path === SEND_COMMAND) parseCommand(String(args.command), args.params);
    return { args };
  }

  private procedureOf(name: string): ProcedureInfo {
    const procedure = this.procedures.get(name);
    if (!procedure) throw unknownTool(`No tool is named ${JSON.stringify(name.slice(0, 60))}.`);
    return procedure;
  }
}
