import type { RowOf } from '../../../platform/database/index.js';
import type { Caller, ProcedureMeta, Resource } from '../../../platform/procedure/index.js';
import { user } from '../access/resources.js';
import { apiKey } from '../api-keys/schema.js';
import type { AuditEntryEntity } from '../entities.js';
import { CALLING_KEY, idsIn, MOST_NAMES, type NameNeeds, namesOf } from './names.js';

type Entry = RowOf<typeof AuditEntryEntity>;
type Fact = { label: string; value: string };

export interface Wording {
  summary: string;
  facts: Fact[];
  reason: string | null;
  api_key_name: string | null;
}

/** Where the API's word is not the owner's. Any other field reads as its name does. */
const LABELS: Record<string, string> = {
  subject: 'User',
  vehicle: 'Car',
  share: 'Shared with',
  api_key: 'API key',
  charging_session: 'Charge',
  config: 'Schedule',
  run: 'Backup',
  ts: 'Time',
  rule: 'Reason',
  vin: 'VIN',
  ids: 'Numbers',
  cron: 'Schedule',
  duration_s: 'For',
  monthly_budget_usd: 'Monthly budget (USD)',
};

/** `api_key` and `apiKeys.create` read "Api key" and "Api keys create". */
function spelled(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_.]/g, ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function labelOf(field: string): string {
  const name = field.replace(/_ids?$/, '');
  return LABELS[name] ?? spelled(name);
}

function textOf(value: unknown, field = ''): string {
  if (value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map((one) => textOf(one, field)).join(', ') || 'none';
  if (typeof value === 'object')
    return Object.entries(value)
      .map(([name, part]) => `${labelOf(name).toLowerCase()} ${textOf(part, name)}`)
      .join(', ');
  if (typeof value === 'number' && field.endsWith('_s'))
    return value % 60 === 0 ? `${value / 60} min` : `${value} s`;
  if (typeof value === 'number' && /_ids?$/.test(field)) return `no. ${value}`;
  return field === 'command' ? spelled(String(value)) : String(value);
}

/** Puts entries into words for one reader, from what their procedures declare. */
export class Narrator {
  private readonly present = new Map<string, Promise<string | null>>();

  constructor(
    private readonly needs: NameNeeds,
    private readonly procedures: ReadonlyMap<string, ProcedureMeta>,
    private readonly reader: Caller,
  ) {}

  async describe(entry: Entry): Promise<Wording> {
    const { action, details, names, api_key_id } = entry;
    const meta = this.procedures.get(action);
    const resources = meta?.access.resources ?? [];
    const facts: Fact[] = [];
    for (const resource of resources) {
      const value = await this.rowsIn(entry, resource, meta?.credential === true);
      if (value) facts.push({ label: labelOf(resource.name), value });
    }
    const { reason, ...rest } = details;
    for (const [field, value] of Object.entries(rest)) {
      if (resources.some(({ param }) => param === field)) continue;
      const text = field === 'users' ? await this.rolesIn(value) : names?.[field]?.[0];
      facts.push({ label: labelOf(field), value: text ?? textOf(value, field) });
    }
    return {
      summary: meta?.summary ?? (action === '*' ? 'More calls, too many to list' : spelled(action)),
      facts,
      reason: typeof reason === 'string' && reason ? reason : null,
      api_key_name: names?.[CALLING_KEY]?.[0] ?? (api_key_id ? await this.nameNow(apiKey, api_key_id) : null),
    };
  }

  private async rowsIn(entry: Entry, resource: Resource, credential: boolean): Promise<string> {
    const { userId, role, vehicleIds } = this.reader;
    const { owner, param, filter } = resource;
    const ids = idsIn(entry.details[param]);
    // An admin reads everybody's entries, but not what others call their places, trips and rules.
    const personal = (owner === 'user' || owner === 'vehicle') && !credential && entry.user_id !== userId;
    const kept = personal ? [] : (entry.names?.[param] ?? []);
    // A refused call may name anybody's row, and its entry must not tell what that is called.
    const mayLookUp = (id: number): boolean =>
      (entry.outcome === 'succeeded' && !filter && !personal) ||
      (owner === 'account' && role === 'admin') ||
      (owner === 'self' && (vehicleIds?.has(id) ?? true));
    const texts: string[] = [];
    for (const [index, id] of ids.slice(0, MOST_NAMES).entries())
      texts.push(kept[index] ?? (mayLookUp(id) ? await this.nameNow(resource, id) : null) ?? `no. ${id}`);
    const more = ids.length > MOST_NAMES ? ` and ${ids.length - MOST_NAMES} more` : '';
    // A car that was named by its VIN has a name here, and no id.
    return (ids.length > 0 ? texts : kept).join(', ') + more;
  }

  /** Several roles, changed at once. */
  private async rolesIn(value: unknown): Promise<string | undefined> {
    if (!Array.isArray(value) || this.reader.role !== 'admin') return undefined;
    const texts: string[] = [];
    for (const one of value) {
      const [id] = idsIn(one?.id);
      if (id) texts.push(`${(await this.nameNow(user, id)) ?? `no. ${id}`} (${textOf(one.role ?? null)})`);
    }
    return texts.join(', ') || undefined;
  }

  /** For entries that kept no name. */
  private nameNow(resource: Resource, id: number): Promise<string | null> {
    const key = `${resource.table} ${id}`;
    const name =
      this.present.get(key) ?? namesOf(this.needs, resource, [id]).then((found) => found.get(id) ?? null);
    this.present.set(key, name);
    return name;
  }
}
