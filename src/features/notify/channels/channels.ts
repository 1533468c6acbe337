import { randomUUID } from 'node:crypto';
import { LockMode } from '@mikro-orm/postgresql';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { ChannelEntity, type ChannelRow } from '../entities.js';
import { checkDestination, mergeConfig, openConfig, publicConfig } from './config.js';
import { DeliveryFailure, type Outgoing } from './message.js';
import {
  type Channel,
  type ChannelInput,
  type Config,
  channel,
  type Preferences,
  SEVERITIES,
} from './schema.js';
import { type SendNeeds, send } from './send.js';

type NewChannel = Omit<ChannelInput, 'config'> & {
  config: Config | null;
  preferences?: Partial<Preferences>;
};

function preferencesOf(row: ChannelRow): Preferences {
  return { min_severity: 'info', muted_types: [], ...row.preferences };
}

export function accepts(
  row: ChannelRow,
  { severity, type }: Pick<Outgoing, 'severity'> & { type?: string },
): boolean {
  const { min_severity, muted_types } = preferencesOf(row);
  const severeEnough = SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(min_severity);
  return severeEnough && !muted_types.some((muted) => muted === type);
}

export class Channels {
  constructor(private readonly needs: SendNeeds) {}

  async list(owner_id: number): Promise<Channel[]> {
    const rows = await this.needs.db.em().find(ChannelEntity, { owner_id }, { orderBy: { id: 'asc' } });
    return rows.map((row) => this.describe(row));
  }

  async get(id: number): Promise<Channel> {
    return this.describe(await load(this.needs.db, id));
  }

  /** Stores a channel whose config has been checked. It uses only `tx`. */
  add(tx: Sql, owner_id: number, values: NewChannel): Promise<ChannelRow> {
    const now = formatTimestamp(this.needs.clock.now());
    const config = values.config && this.needs.secrets.seal(JSON.stringify(values.config));
    return tx.insert(ChannelEntity, { ...values, owner_id, config, created_at: now, updated_at: now });
  }

  async create(caller: Caller, input: ChannelInput): Promise<Channel> {
    const config = mergeConfig(input.type, null, input.config);
    checkDestination(input.type, config, caller.role === 'admin');
    return this.describe(await this.add(this.needs.db, caller.userId, { ...input, config }));
  }

  update(caller: Caller, id: number, { config: given, ...input }: Partial<ChannelInput>): Promise<Channel> {
    return this.change(id, (old) => {
      const { type = old.type } = input;
      if (type === old.type && !given) return input;
      const config = mergeConfig(type, type === old.type ? openConfig(this.needs, old) : null, given ?? {});
      checkDestination(type, config, caller.role === 'admin');
      return { ...input, config: this.needs.secrets.seal(JSON.stringify(config)) };
    });
  }

  toggle(id: number, enabled?: boolean): Promise<Channel> {
    return this.change(id, (old) => ({ enabled: enabled ?? !old.enabled }));
  }

  async setPreferences(id: number, given: Partial<Preferences>): Promise<Preferences> {
    const saved = await this.change(id, (old) => ({
      preferences: { ...old.preferences, ...defined(given) },
    }));
    return saved.preferences;
  }

  async test(id: number): Promise<{ success: boolean; message: string }> {
    const row = await load(this.needs.db, id);
    try {
      await send(this.needs, row, {
        deliveryId: randomUUID(),
        title: 'Voltrail test',
        text: `The channel "${row.name}" works.`,
        severity: 'info',
        event: 'test',
        data: { channel_id: id },
      });
      return { success: true, message: 'The test message was sent.' };
    } catch (error) {
      if (error instanceof DeliveryFailure) return { success: false, message: error.message };
      throw error;
    }
  }

  private change(id: number, edit: (old: ChannelRow) => Partial<ChannelRow>): Promise<Channel> {
    return this.needs.db.transaction(async (tx) => {
      const changes = edit(await load(tx, id, LockMode.PESSIMISTIC_WRITE));
      const updated_at = formatTimestamp(this.needs.clock.now());
      const [row] = await tx.update(ChannelEntity, { id }, { ...changes, updated_at });
      return this.describe(row ?? channel.missing());
    });
  }

  private describe(row: ChannelRow): Channel {
    return {
      ...row,
      ...publicConfig(row.type, openConfig(this.needs, row)),
      preferences: preferencesOf(row),
    };
  }
}

async function load(sql: Sql, id: number, lockMode?: LockMode): Promise<ChannelRow> {
  return (await sql.em().findOne(ChannelEntity, id, { lockMode })) ?? channel.missing();
}
