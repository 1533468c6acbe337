import { defineError, forbidden } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { type CallContext, toAppError } from '../../../platform/procedure/index.js';
import { ChatProposalEntity, ChatStreamEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { ChatNeeds } from './answer.js';
import { maskArguments, maskText } from './masking.js';
import { type Confirmation, chatProposal, type Proposal } from './schemas.js';
import { scopeOf, toProposal } from './sessions.js';

const proposalExpired = defineError('PROPOSAL_EXPIRED', 409, 'The proposal has expired. Ask again.');
const proposalSettled = defineError(
  'PROPOSAL_SETTLED',
  409,
  'The proposal was already confirmed or rejected.',
);

/** A missing TOTP code, a missing right or a rate limit: nothing ran, so the user may try again. */
const REFUSALS = new Set([401, 403, 429]);

/** Takes the proposal out of `pending`. Of concurrent calls, one succeeds. */
async function claim(
  { db, clock, tools }: ChatNeeds,
  ctx: CallContext,
  id: number,
  status: 'running' | 'rejected',
): Promise<{ proposal: Proposal; sealed: string }> {
  const { caller } = ctx;
  const found = await db.em().findOne(ChatProposalEntity, { id, message: { session: scopeOf(caller) } });
  if (!found) return chatProposal.missing();
  const proposal = toProposal(found, clock.now());
  const sealed = found.args;
  if (proposal.status === 'expired') throw proposalExpired();
  if (sealed === null) throw proposalSettled();
  // A confirmation meets the gate. A rejection does not, and a key shares its user's sessions.
  if (
    status === 'rejected' &&
    caller.key &&
    !tools.usableBy(ctx, caller).some(({ name }) => name === proposal.tool)
  )
    throw forbidden('This API key lacks the scope to confirm the proposal, so it cannot reject it.');
  const claimed = await db.update(ChatProposalEntity, { id, status: 'pending' }, { status, args: null });
  if (claimed.length === 0) throw proposalSettled();
  return { proposal: { ...proposal, status }, sealed };
}

export async function rejectProposal(needs: ChatNeeds, ctx: CallContext, id: number): Promise<Proposal> {
  return (await claim(needs, ctx, id, 'rejected')).proposal;
}

/** Runs the stored arguments through the gate, as this request. A client that leaves does not stop it halfway. */
export async function confirmProposal(needs: ChatNeeds, ctx: CallContext, id: number): Promise<Confirmation> {
  const { db, secrets, tools } = needs;
  const { proposal, sealed } = await claim(needs, ctx, id, 'running');
  const settle = (status: Proposal['status'], error: string | null, args: string | null): Promise<unknown> =>
    db.update(ChatProposalEntity, { id }, { status, error, args });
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
export async function pruneChat({ db, clock }: Needs<'db' | 'clock'>): Promise<void> {
  const expires_at = { $lte: formatTimestamp(clock.now()) };
  await db.em().nativeUpdate(ChatProposalEntity, { args: { $ne: null }, expires_at }, { args: null });
  await db.em().nativeDelete(ChatStreamEntity, { expires_at });
}
