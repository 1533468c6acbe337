import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { badRequest, defineError } from '../domain/errors.js';
import { SECOND } from '../domain/time.js';
import type { KeepLive } from './backup/index.js';
import { type Bus, defineTopic, resync } from './bus/index.js';
import { type Config, ConfigSchema } from './config/schema.js';
import type { Database, Sql } from './database/index.js';
import { StoredSettingEntity } from './entities.js';
import type { RecurringJob } from './scheduler.js';
import { Keyring } from './secrets/index.js';

export const setInEnvironment = defineError(
  'SET_IN_ENVIRONMENT',
  409,
  "The server's environment has this setting, and the environment wins.",
);

const SEALED = ['VENDOR_CLIENT_ID', 'VENDOR_CLIENT_SECRET', 'OIDC_CLIENT_SECRET'] as const;
/** Not sealed, since a lost key must neither open the server nor take its address away. None is secret. */
const PLAIN = [
  'AUTH_MODE',
  'PUBLIC_DOMAIN',
  'HTTPS_ENABLED',
  'HTTPS_LISTEN',
  'HTTP_LISTEN',
  'ACME_EMAIL',
  'OIDC_ISSUER',
  'OIDC_CLIENT_ID',
  'OIDC_NAME',
  'VENDOR_REDIRECT_URI',
  'VENDOR_API_BASE_URL',
  'FLEET_TELEMETRY_HOST',
  'FLEET_TELEMETRY_LISTEN',
  'TESLAMATE_API_ENABLED',
] as const;

/** None has a default, so one that has a value at the start came from the environment. */
export const STORABLE = [...SEALED, ...PLAIN] as const;
export type Storable = (typeof STORABLE)[number];

/** As they would be written in the environment. Null removes one. */
export type ConfigChanges = Partial<Record<Storable, string | null>>;

const configStored = defineTopic('config-stored');

const isSealed = (name: Storable): boolean => SEALED.some((sealed) => sealed === name);
const IN_KEYRING = 'setting:';
const inKeyring = (name: Storable): string => IN_KEYRING + name;

/** The settings that set-up keeps in the database. They take effect in `config` itself, on every replica. */
export class StoredConfig {
  private readonly fixed: ReadonlySet<Storable>;
  private readonly listeners: ((changed: ReadonlySet<Storable>) => unknown)[] = [];
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: { config: Config; db: Database; bus: Bus }) {
    const { config } = needs;
    const given = STORABLE.filter((name) => config[name] !== undefined);
    this.fixed = new Set(config.FORWARD_AUTH_HEADER ? [...given, 'AUTH_MODE'] : given);
  }

  readonly job: RecurringJob = {
    name: 'stored-settings',
    every: 15 * SECOND,
    wakeOn: [configStored, resync],
    run: () => this.load(),
  };

  readonly keepLive: KeepLive = {
    tables: ['stored_settings', 'keyring'],
    keep: async (tx, live) => {
      // Another install's Tesla application comes with its cars, unless this one has its own.
      const takenAway = (name: string): boolean =>
        live.isSame || (live.relation === 'other' && !/^(VENDOR|FLEET)_/.test(name));
      const kept = await live.keep<{ name: string }>({
        table: 'stored_settings',
        key: ['name'],
        takenAway: ({ name }) => takenAway(name),
      });
      await new Keyring(this.needs.config, tx).keepLive(live, IN_KEYRING, takenAway);
      return kept > 0 || live.relation !== 'fresh'
        ? ['Kept the sign-in mode, and what was entered in set-up.']
        : [];
    },
  };

  isFromEnvironment(name: Storable): boolean {
    return this.fixed.has(name);
  }

  assertChangeable(name: Storable): void {
    if (this.fixed.has(name))
      throw setInEnvironment(`${name} is set in the server's environment, which wins. Change it there.`);
  }

  /** Called once `config` has changed, the first load included. `save` waits for it, so it must not save. */
  onChange(listener: (changed: ReadonlySet<Storable>) => unknown): void {
    this.listeners.push(listener);
  }

  /** All or nothing, together with `alongside`. On this replica it is in effect when this resolves. */
  async save(changes: ConfigChanges, alongside?: (tx: Sql) => Promise<unknown>): Promise<void> {
    const { config, db, bus } = this.needs;
    await db.transaction(async (tx) => {
      const keyring = new Keyring(config, tx);
      for (const name of STORABLE) {
        const value = changes[name];
        if (value === undefined) continue;
        this.check(name, value);
        if (isSealed(name) && value === null) await keyring.remove(inKeyring(name));
        else if (value === null) await tx.em().nativeDelete(StoredSettingEntity, { name });
        else if (isSealed(name))
          await keyring.replace(inKeyring(name), { publicPart: '', privatePart: value });
        else await tx.em().upsert(StoredSettingEntity, { name, value });
      }
      await alongside?.(tx);
    });
    await this.load();
    bus.publish(configStored);
  }

  /** A sealed value that this server cannot open counts as unset. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      const { config } = this.needs;
      const stored = await this.read();
      const values = STORABLE.filter((name) => !this.fixed.has(name))
        .map((name) => [name, ConfigSchema.shape[name].parse(stored.get(name))] as const)
        .filter(([name, value]) => !isDeepStrictEqual(config[name], value));
      if (values.length === 0) return;
      Object.assign(config, Object.fromEntries(values));
      const changed = new Set(values.map(([name]) => name));
      for (const listener of this.listeners) await listener(changed);
    });
  }

  private async read(): Promise<Map<string, string | undefined>> {
    const { config, db } = this.needs;
    const rows = await db.em().findAll(StoredSettingEntity);
    const stored = new Map<string, string | undefined>(rows.map(({ name, value }) => [name, value]));
    const keyring = new Keyring(config, db);
    for (const name of SEALED)
      stored.set(name, (await keyring.read(inKeyring(name)))?.privatePart ?? undefined);
    return stored;
  }

  private check(name: Storable, value: string | null): void {
    this.assertChangeable(name);
    const [issue] = ConfigSchema.shape[name].safeParse(value ?? undefined).error?.issues ?? [];
    if (issue) throw badRequest(`${name} ${issue.message}.`);
  }
}
