import { AppError } from '../../domain/errors.js';
import type { SignalValue } from '../../domain/signals/types.js';
import type { UserSettings } from '../../features/accounts/index.js';
import type { CommandReply } from '../../features/connection/index.js';
import type {
  ChargingReading,
  ChargingSession,
  Drive,
  DriveDetail,
  StateSpan,
} from '../../features/history/index.js';
import type { BatteryReport } from '../../features/insight/index.js';
import type { SoftwareUpdate, Vehicle } from '../../features/vehicles/index.js';
import { type Context, type PageInfo, toAppError } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';

/** The procedures that these routes are made of, and what each gives. */
interface Outputs {
  'battery.report': BatteryReport;
  'charging.get': ChargingSession;
  'charging.list': ChargingSession[];
  'charging.telemetry': ChargingReading[];
  'commands.send': CommandReply;
  'drives.details': DriveDetail[];
  'drives.get': Drive;
  'drives.list': Drive[];
  'locations.ofVehicle': { geofence: string | null };
  'settings.get': UserSettings;
  'signals.live': { signals: Record<string, { ts: string; value: SignalValue }> };
  'softwareUpdates.list': SoftwareUpdate[];
  'states.latest': StateSpan | null;
  'vehicles.get': Vehicle;
  'vehicles.list': Vehicle[];
}

type Path = keyof Outputs;
type ListPath = 'charging.list' | 'drives.list' | 'softwareUpdates.list';

const LARGEST_PAGE = 1000;

/** Calls procedures through the gate, as one request's caller. Throws their AppErrors. */
export class Calls {
  private readonly ctx: Context;

  constructor(
    private readonly procedures: ReadonlyMap<string, ProcedureInfo>,
    ctx: Context,
  ) {
    // As with a GraphQL relation, the calls are batched, and the rate limit counts them as one.
    this.ctx = { ...ctx, relation: 'teslamate' };
  }

  async call<P extends Path>(path: P, input: object = {}, page?: Partial<PageInfo>): Promise<Outputs[P]> {
    try {
      return (await this.procedureAt(path).call({ ...this.ctx, page }, input)) as Outputs[P];
    } catch (thrown) {
      throw toAppError(thrown);
    }
  }

  /** Null for what does not exist, and alike for what the caller may not see. */
  async find<P extends Path>(path: P, input: object): Promise<Outputs[P] | null> {
    try {
      return await this.call(path, input);
    } catch (error) {
      if (error instanceof AppError && (error.status === 404 || error.code === 'FORBIDDEN')) return null;
      throw error;
    }
  }

  /** Any number of a list's rows, from as many of its pages as that takes. */
  async rows<P extends ListPath>(
    path: P,
    filter: object,
    { limit, offset } = { limit: Infinity, offset: 0 },
  ): Promise<Outputs[P][number][]> {
    const rows: Outputs[P][number][] = [];
    let start: object | null = { offset };
    while (start && rows.length < limit) {
      const page: Partial<PageInfo> = {};
      const size = Math.min(limit - rows.length, LARGEST_PAGE);
      rows.push(...(await this.call(path, { ...filter, ...start, limit: size }, page)));
      start = page.next ? { after: page.next } : null;
    }
    return rows;
  }

  async count(path: ListPath, filter: object): Promise<number> {
    const page: Partial<PageInfo> = {};
    await this.call(path, { ...filter, limit: 1 }, page);
    return (page as PageInfo).count();
  }

  /** Throws what a call would for the caller's rights. Nothing runs. */
  check(path: Path, input: object): Promise<void> {
    const { type, meta } = this.procedureAt(path);
    return this.ctx.gate.check({ ctx: this.ctx, path, type, meta, input });
  }

  private procedureAt(path: Path): ProcedureInfo {
    const procedure = this.procedures.get(path);
    if (!procedure) throw new Error(`TeslaMateApi's routes need ${path}, which is no procedure.`);
    return procedure;
  }
}
