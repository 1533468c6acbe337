import type { EntitySchema } from '@mikro-orm/postgresql';
import type { TRPCCreateRouterOptions as Routers } from '@trpc/server';
import type { KeepLive, LiveInstall } from '../platform/backup/index.js';
import { type SealedColumn, type Sql, sealedColumnsOf } from '../platform/database/index.js';
import type { HealthCheck, Platform } from '../platform/platform.js';
import type { JobHandler } from '../platform/queue.sql.js';
import type { RecurringJob } from '../platform/scheduler.js';
import type { Signals, VehicleStep } from '../signals/index.js';

/** What a module's function gives. That function only builds: it reads, writes and starts nothing. */
export interface Module<Services extends object = object> {
  /** What later modules may name among their needs. */
  services?: Services;
  /** Its tables, which no other module writes. Their `sealed` columns follow the encryption key. */
  entities?: Record<string, EntitySchema>;
  /** By the first word of their procedures' paths. */
  routers?: Routers;
  /** Its part in each pass over the vehicles with new signals. */
  steps?: VehicleStep[];
  /** These two run in the server, and not in a subcommand. */
  jobs?: JobHandler[];
  recurring?: (RecurringJob | false)[];
  healthChecks?: HealthCheck[];
  /** What it adds to the work of earlier modules. */
  hooks?: Filling[];
  /** Brings what is stored in line with the settings: at every start, and after a restore. */
  prepare?(serving: boolean): Promise<void>;
  /** Opens its ports: once, in the server, when every module is prepared. */
  start?(): Promise<void>;
  /** What a restore leaves as the install has it: whatever grants access, at the least. */
  keepLive?: KeepLive;
  /** Runs in a restore's transaction. What was waiting in the backup has long since happened, or should not. */
  settleRestored?(tx: Sql, reason: string): Promise<void>;
  /** Runs last in a restore's transaction, and says what the operator has still to do. */
  reviewRestored?(tx: Sql): Promise<string[]>;
  /** Runs after the last job has ended. */
  stop?(): Promise<void>;
}

interface Filling {
  hook: unknown;
  part: unknown;
}

/** A place in a module's work that later modules fill in, so that it need not import them. */
export class Hook<Part> {
  with(part: Part): Filling {
    return { hook: this, part };
  }
}

/** What all the modules offer together. It is whole once the last is built, so ask when the work is done. */
export class Offers {
  constructor(private readonly modules: readonly Module[]) {}

  of<Part>(hook: Hook<Part>): Part[] {
    const fillings = this.modules.flatMap(({ hooks = [] }) => hooks);
    return fillings.filter((filling) => filling.hook === hook).map(({ part }) => part as Part);
  }

  get routers(): Routers {
    return Object.assign({}, ...this.modules.map(({ routers }) => routers));
  }

  get healthChecks(): HealthCheck[] {
    return this.modules.flatMap(({ healthChecks = [] }) => healthChecks);
  }

  get sealedColumns(): SealedColumn[] {
    return this.modules.flatMap(({ entities = {} }) => Object.values(entities).flatMap(sealedColumnsOf));
  }

  get liveTables(): string[] {
    return this.modules.flatMap(({ keepLive }) => keepLive?.tables ?? []);
  }

  async keepLive(tx: Sql, live: LiveInstall): Promise<string[]> {
    const kept: string[] = [];
    for (const { keepLive } of this.modules) kept.push(...((await keepLive?.keep(tx, live)) ?? []));
    return kept;
  }

  async settleRestored(tx: Sql, reason: string): Promise<void> {
    for (const module of this.modules) await module.settleRestored?.(tx, reason);
  }

  async reviewRestored(tx: Sql): Promise<string[]> {
    const warnings: string[] = [];
    for (const module of this.modules) warnings.push(...((await module.reviewRestored?.(tx)) ?? []));
    return warnings;
  }
}

/** What is there before the first module. */
export type Base = Platform & Signals & { offers: Offers };
