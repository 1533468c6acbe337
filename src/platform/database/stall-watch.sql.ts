import type { Socket } from 'node:net';
import pg from 'pg';
import type { Logger } from 'pino';

const SILENCE_MS = 4_000;
const INQUIRY_TIMEOUT_MS = 5_000;
/** A loaded server may be slow to let one inquiry in, which is no reason to end a migration. */
const MOST_UNANSWERED = 3;

/** `pg` keeps these without declaring them. */
type Connection = pg.Client & { readyForQuery: boolean; connection: { stream: Socket } };

/** The start time tells a backend from a later one, or another server's, with the same pid. */
interface Backend {
  pid: number;
  started: string;
}

type Verdict = 'working' | 'lost' | 'unanswered';

const BACKEND = 'from pg_stat_activity where pid = $1 and extract(epoch from backend_start) = $2';

/**
 * Ends connections that have gone silent for good. A time limit cannot tell those from a long statement,
 * so after a silence this asks the server, on a new connection, whether it is still at work.
 */
export class StallWatch {
  private readonly atRest = new Set<Connection>();

  constructor(
    private readonly settings: pg.ClientConfig,
    private readonly log: Logger,
  ) {}

  /** Also runs the connection's first statements, which could stall like any other. */
  async adopt(client: pg.Client, setup: string): Promise<void> {
    const connection = client as Connection;
    const socket = connection.connection.stream;
    let backend: Backend | undefined;
    let unanswered = 0;
    let inquiring = false;

    socket.setTimeout(SILENCE_MS).on('timeout', async () => {
      if (connection.readyForQuery || inquiring) return;
      const heard = socket.bytesRead;
      const stillSilent = (): boolean => socket.bytesRead === heard && !socket.destroyed;
      inquiring = true;
      const verdict = backend ? await this.inquire(backend, stillSilent) : 'unanswered';
      inquiring = false;
      unanswered = verdict === 'unanswered' ? unanswered + 1 : 0;
      if (stillSilent() && (verdict === 'lost' || unanswered >= MOST_UNANSWERED)) this.giveUp(connection);
      else socket.setTimeout(SILENCE_MS);
    });
    connection.connection.on('readyForQuery', ({ status }: { status: string }) => {
      unanswered = 0;
      if (status === 'I') this.atRest.add(connection);
      else this.atRest.delete(connection);
    });
    socket.once('close', () => this.atRest.delete(connection));

    await client.query(setup);
    [backend] = (
      await client.query<Backend>(
        'select pid, extract(epoch from backend_start)::text as started from pg_stat_activity where pid = pg_backend_pid()',
      )
    ).rows;
  }

  private async inquire({ pid, started }: Backend, stillSilent: () => boolean): Promise<Verdict> {
    const client = new pg.Client({
      ...this.settings,
      connectionTimeoutMillis: INQUIRY_TIMEOUT_MS,
      query_timeout: INQUIRY_TIMEOUT_MS,
    }) as Connection;
    // The call that is under way rejects with the same error.
    client.on('error', () => {});
    try {
      await client.connect();
      // An answer that was sent a moment ago may still be on its way.
      const { rows } = await client.query<{ waits: boolean | null }>(
        `select wait_event_type = 'Client' and state_change < now() - interval '2 seconds' as waits ${BACKEND}`,
        [pid, started],
      );
      if ((rows[0] && !rows[0].waits) || !stillSilent()) return 'working';
      // It may hold locks.
      await client.query(`select pg_terminate_backend(pid) ${BACKEND}`, [pid, started]);
      return 'lost';
    } catch (error) {
      // A refusal, such as "too many connections", shows that the server is there.
      return error instanceof pg.DatabaseError ? 'working' : 'unanswered';
    } finally {
      void client.end();
      client.connection.stream.destroySoon();
    }
  }

  /** Unused connections took the same path, and each would cost its next user the same wait. */
  private giveUp(stalled: Connection): void {
    this.log.warn('A connection to the database stalled; connecting anew');
    for (const { connection } of [stalled, ...[...this.atRest].filter((other) => other.readyForQuery)])
      connection.stream.destroy(new Error('Connection terminated: the database stopped answering'));
  }
}
