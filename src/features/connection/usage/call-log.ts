import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';

/** A call to Tesla, as `services.tesla.onCall` reports it. */
export interface Call {
  vehicleId: number | null;
  userId: number | null;
  method: string;
  path: string;
  via?: string | null | undefined;
  status: number | null;
  durationMs: number;
  billing: 'data' | 'command' | 'wake' | null;
  loggedBody?: unknown;
  error: string | null;
}

/** Bounds the memory that a database outage can take. */
const MAX_WAITING = 10_000;
const MAX_TEXT = 4000;

/** Short, and without what PostgreSQL cannot store: one such row would hold up all the others. */
function storable(text: string): string {
  return text.slice(0, MAX_TEXT).replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

export class CallLog {
  private waiting: object[] = [];
  private writing: Promise<void> = Promise.resolve();

  constructor(private readonly platform: Platform) {}

  add(call: Call, time: Micros): void {
    if (this.waiting.length >= MAX_WAITING) this.waiting.shift();
    this.waiting.push({
      called_at: formatTimestamp(time),
      user_id: call.userId,
      vehicle_id: call.vehicleId,
      method: call.method,
      path: storable(call.path),
      via: call.via ?? 'api',
      status_code: call.status,
      duration_ms: call.durationMs,
      billing: call.billing,
      request_body: call.loggedBody == null ? null : storable(JSON.stringify(call.loggedBody)),
      error: call.error && storable(call.error),
    });
  }

  flush(): Promise<void> {
    this.writing = this.writing.catch(() => {}).then(() => this.write());
    return this.writing;
  }

  private async write(): Promise<void> {
    const rows = this.waiting.splice(0);
    if (rows.length === 0) return;
    const columns =
      'called_at, user_id, vehicle_id, method, path, via, status_code, duration_ms, billing, request_body, error';
    try {
      // The user or the vehicle may have been deleted since the call.
      await this.platform.db.query(
        `insert into api_logs (${columns})
         select ${columns} from jsonb_populate_recordset(null::api_logs, $1)
         where (user_id is null or user_id in (select id from users))
           and (vehicle_id is null or vehicle_id in (select id from vehicles))`,
        [JSON.stringify(rows)],
      );
    } catch (error) {
      this.waiting = [...rows, ...this.waiting].slice(-MAX_WAITING);
      throw error;
    }
  }
}

export async function pruneApiLogs({ db, clock, config }: Platform): Promise<void> {
  if (config.API_LOG_RETENTION_DAYS === 0) return;
  const oldest = clock.now() - config.API_LOG_RETENTION_DAYS * DAY;
  await db.query('delete from api_logs where called_at < $1', [formatTimestamp(oldest)]);
}
