import { badRequest } from '../../../domain/errors.js';
import { isObject } from '../../../domain/signals/index.js';
import type { Json } from '../../../domain/signals/types.js';
import { type CallContext, toAppError, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { vehicleIdOf } from '../../accounts/index.js';
import type { ModelTool } from '../ai/types.js';
import type { Needs } from '../needs.js';
import type { Tool, Tools } from '../tools/tools.js';
import { maskArguments, maskText } from './masking.js';
import type { ChatCall, Proposal } from './schemas.js';

export type ToolboxNeeds = Needs<'db' | 'registry' | 'fleet'> & { tools: Tools };
type Arguments = Record<string, Json>;

const MOST_CALLS = 40;
const MOST_PROPOSALS = 5;

/** A proposal before it is stored. */
type Draft = Pick<Proposal, 'tool' | 'description' | 'destructive'> & { args: Json; shown_args: object };

function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

/** Quoted, with invisible characters spelled out, so that a name cannot pose as part of the sentence. */
function quote(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\p{Cf}\p{Zl}\p{Zp}]/gu,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
}

/** What confirming will do, with every argument. `args` are checked and masked. */
async function describeProposal(
  needs: Needs<'registry' | 'fleet'>,
  ctx: CallContext,
  tool: Tool,
  args: unknown,
): Promise<string> {
  const { vehicle_id, ...rest } = fieldsOf(args);
  const id = await vehicleIdOf(needs, vehicle_id);
  const car = id === undefined ? undefined : await needs.fleet.get(ctx, id);
  const vehicle = car && `vehicle ${id}${car.display_name ? ` (${quote(car.display_name)})` : ''}`;
  const { command, ...options } = rest;
  const isCommand = tool.path === 'commands.send';
  const action = isCommand
    ? `Send the command ${quote(command)} to ${vehicle}`
    : `Run ${tool.path}${vehicle ? ` for ${vehicle}` : ''}`;
  const details = Object.entries(isCommand ? options : rest)
    .filter(([, value]) => value !== undefined && quote(value) !== '{}')
    .map(([name, value]) => `${name} ${quote(value)}`);
  return `${action}${details.length > 0 ? `, with ${details.join(', ')}` : ''}.`;
}

/** The tools of one turn, and the record of what the model did with them. */
export class Toolbox {
  readonly calls: ChatCall[] = [];
  /** By tool and arguments, so that asking twice proposes once. */
  readonly drafts = new Map<string, Draft>();
  readonly secrets = new Set<string>();
  readonly vehicleIds = new Set<number>();
  private started = 0;

  constructor(
    private readonly needs: ToolboxNeeds,
    private readonly ctx: CallContext,
    private readonly signal: AbortSignal | undefined,
    private readonly onCall: (call: ChatCall) => void,
  ) {}

  offer(): ModelTool[] {
    return this.needs.tools.list().map((tool) => ({
      name: tool.name,
      description: tool.changes
        ? `Proposes this to the user, and does not do it: ${tool.description}`
        : tool.description,
      inputSchema: tool.inputSchema,
      execute: (args) => this.execute(tool, args),
    }));
  }

  private async execute(tool: Tool, args: Arguments): Promise<Json> {
    if (++this.started > MOST_CALLS) throw badRequest(`At most ${MOST_CALLS} tool calls for one answer.`);
    const call: ChatCall = {
      tool: tool.name,
      args: maskArguments(args, this.secrets),
      error: null,
      links: [],
    };
    this.calls.push(call);
    try {
      if (tool.changes) return await this.propose(tool, args);
      const { result, truncated, links } = await this.needs.tools.call(
        this.ctx,
        tool.name,
        args,
        this.signal,
      );
      call.links = links;
      await this.noteVehicles(args, result);
      return truncated ? { truncated, result } : result;
    } catch (thrown) {
      call.error = maskText(toAppError(thrown).message, this.secrets);
      throw thrown;
    } finally {
      this.onCall(call);
    }
  }

  private async propose(tool: Tool, asked: Arguments): Promise<Json> {
    const { args } = await this.needs.tools.check(this.ctx, tool.name, asked);
    const shown_args = fieldsOf(maskArguments(args, this.secrets));
    const description = await describeProposal(this.needs, this.ctx, tool, shown_args);
    await this.noteVehicles(args, null);
    const key = JSON.stringify([tool.name, args]);
    if (!this.drafts.has(key) && this.drafts.size >= MOST_PROPOSALS)
      throw badRequest(`At most ${MOST_PROPOSALS} proposals for one answer.`);
    this.drafts.set(key, { tool: tool.name, destructive: tool.changes, description, args, shown_args });
    return { status: 'proposed', note: 'Nothing was done. The user sees this proposal and may confirm it.' };
  }

  /** A call that is not about one vehicle, such as a fleet's total, draws on all that the caller sees. */
  private async noteVehicles(args: unknown, result: unknown): Promise<void> {
    const one = await vehicleIdOf(this.needs, fieldsOf(args).vehicle_id ?? fieldsOf(result).vehicle_id);
    const ids = visibleVehicleIds(this.ctx.caller, one);
    for (const { id } of await this.needs.db
      .em()
      .qb(VehicleEntity)
      .select('id')
      .where(ids ? { id: ids } : {})
      .execute())
      this.vehicleIds.add(id);
  }
}
