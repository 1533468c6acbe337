import { badRequest } from '../../../domain/errors.js';
import { type CallContext, toAppError, visibleVehicleIds } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import type { Tool } from '../tools/tools.js';
import { describeProposal, fieldsOf, vehicleIdOf } from './describe.js';
import { maskArguments, maskText } from './masking.js';
import type { ChatCall } from './schemas.js';

type Offered = NonNullable<Parameters<Services['ai']['converse']>[1]['tools']>[number];
type Arguments = Parameters<Offered['execute']>[0];
type Result = Awaited<ReturnType<Offered['execute']>>;

const MOST_CALLS = 40;
const MOST_PROPOSALS = 5;

export interface Draft {
  tool: Tool;
  description: string;
  args: unknown;
  shownArgs: unknown;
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
    private readonly ctx: CallContext,
    private readonly signal: AbortSignal | undefined,
    private readonly onCall: (call: ChatCall) => void,
  ) {}

  offer(): Offered[] {
    return this.ctx.services.tools.list().map((tool) => ({
      name: tool.name,
      description: tool.changes
        ? `Proposes this to the user, and does not do it: ${tool.description}`
        : tool.description,
      inputSchema: tool.inputSchema,
      execute: (args) => this.execute(tool, args),
    }));
  }

  private async execute(tool: Tool, args: Arguments): Promise<Result> {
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
      const { result, truncated, links } = await this.ctx.services.tools.call(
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

  private async propose(tool: Tool, asked: Arguments): Promise<Result> {
    const { args } = await this.ctx.services.tools.check(this.ctx, tool.name, asked);
    const shownArgs = maskArguments(args, this.secrets);
    const description = await describeProposal(this.ctx, tool, shownArgs);
    await this.noteVehicles(args, null);
    const key = JSON.stringify([tool.name, args]);
    if (!this.drafts.has(key) && this.drafts.size >= MOST_PROPOSALS)
      throw badRequest(`At most ${MOST_PROPOSALS} proposals for one answer.`);
    this.drafts.set(key, { tool, description, args, shownArgs });
    return { status: 'proposed', note: 'Nothing was done. The user sees this proposal and may confirm it.' };
  }

  /** A call that is not about one vehicle, such as a fleet's total, draws on all that the caller sees. */
  private async noteVehicles(args: unknown, result: unknown): Promise<void> {
    const one = await vehicleIdOf(this.ctx, fieldsOf(args).vehicle_id ?? fieldsOf(result).vehicle_id);
    const rows = await this.ctx.services.db.query<{ id: number }>(
      'select id from vehicles where $1::int[] is null or id = any($1)',
      [visibleVehicleIds(this.ctx.caller, one)],
    );
    for (const { id } of rows) this.vehicleIds.add(id);
  }
}
