import { forbidden } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { type CallContext, toAppError } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { proposalExpired, proposalSettled } from './errors.js';
import { maskArguments, maskText } from './masking.js';
import { type Confirmation, chatProposal, type Proposal } from './schemas.js';
import { IN_SCOPE, proposalColumns, scopeOf } from './sessions.js';

/** A missing TOTP code, a missing right or a rate limit: nothing ran, so the user may try again. */
const REFUSALS = new Set([401, 403, 429]);

/** Takes the proposal out of `pending`. Of concurrent calls, one succeeds. */
async function claim(
  ctx: CallContext,
  id: number,
  status: 'running' | 'rejected',
): Promise<{ proposal: Proposal; sealed: string }> {
  const { services, caller } = ctx;
  const now = formatTimestamp(services.clock.now());
  const [found] = await services.db.query<Proposal & { sealed: string | null }>(
    `select ${proposalColumns('$4')}, p.args as sealed from chat_proposals p
     join chat_messages m on m.id = p.message_id join chat_sessions s on s.id = m.session_id
     where ${IN_SCOPE} and p.id = $3`,
    [...scopeOf(caller), id, now],
  );
  const { sealed, ...proposal } = found ?? chatProposal.missing();
  if (proposal.status === 'expired') throw proposalExpired();
  if (sealed === null) throw proposalSettled();
  // A confirmation meets the gate. A rejection does not, and a key shares its user's sessions.
  if (
    status === 'rejected' &&
    caller.key &&
    !services.tools.usableBy(ctx, caller).some(({ name }) => name === proposal.tool)
  )
    throw forbidden('This API key lacks the scope to confirm the proposal, so it cannot reject it.');
  const claimed = await services.db.query(
    `update chat_proposals set status = $2, args = null where id = $1 and status = 'pending' returning 1`,
    [id, status],
  );
  if (claimed.length === 0) throw proposalSettled();
  return { proposal: { ...proposal, status }, sealed };
}

export async function rejectProposal(ctx: CallContext, id: number): Promise<Proposal> {
  return (await claim(ctx, id, 'rejected')).proposal;
}

/** Runs the stored arguments through the gate, as this request. A client that leaves does not stop it halfway. */
export async function confirmProposal(ctx: CallContext, id: number): Promise<Confirmation> {
  const { db, secrets, tools } = ctx.services;
  const { proposal, sealed } = await claim(ctx, id, 'running');
  const settle = (status: Proposal['status'], error: string | null, args: string | null): Promise<unknown> =>
    db.query('update chat_proposals set status = $2, error = $3, args = $4 where id = $1', [
      id,
      status,
      error,
      args,
    ]);
  const pins = new Set<string>();
  let outcome: Awaited<ReturnType<typeof tools.call>>;
  try {
    const args = JSON.parse(secrets.open(sealed));
    maskArguments(args, pins);
    outcome = await tools.call(ctx, proposal.tool, args);
  } catch (thrown) {
    const error = toAppError(thrown);
    if (REFUSALS.has(error.status)) await settle('pending', null, sealed);
    else await settle('failed', maskText(error.message, pins), null);
    throw error;
  }
  await settle('confirmed', null, null);
  return { ...proposal, status: 'confirmed', result: outcome.result, links: outcome.links };
}

/** Erases the arguments of expired proposals, and forgets old streams. */
export async function pruneChat({ db, clock }: Services): Promise<void> {
  const now = formatTimestamp(clock.now());
  await db.query('update chat_proposals set args = null where args is not null and expires_at <= $1', [now]);
  await db.query('delete from chat_streams where expires_at <= $1', [now]);
}
