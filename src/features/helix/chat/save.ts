import { defineError } from '../../../domain/errors.js';
import type { Redacted } from '../../../domain/redaction.js';
import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { ChatMessageEntity, ChatProposalEntity, ChatSessionEntity, ChatVehicleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { maskText } from './masking.js';
import { type ChatReply, chatSession, type Proposal, type Question } from './schemas.js';
import { openRedacted, scopeOf, toProposal } from './sessions.js';
import type { Toolbox } from './toolbox.js';

const vehicleGone = defineError(
  'CHAT_VEHICLE_DELETED',
  409,
  'A vehicle that the answer drew on was deleted meanwhile.',
);

const PROPOSAL_LIFETIME = 10 * MINUTE;

/** PostgreSQL stores neither, and a model can write both. */
function storable(text: string): string {
  return text.replaceAll('\0', '').replace(/\p{Surrogate}/gu, '\ufffd');
}

function distinct(values: Redacted[]): Redacted[] {
  return [...new Map(values.map(({ kind, value }) => [`${kind} ${value}`, { kind, value }])).values()];
}

/** Stores a finished turn whole, so that one that fails leaves no message and no proposal. */
export function saveTurn(
  needs: Needs<'db' | 'clock' | 'secrets'>,
  caller: Caller,
  question: Question,
  answer: { text: string; toolbox: Toolbox; redacted: readonly Redacted[] },
): Promise<ChatReply> {
  const { calls, drafts, secrets } = answer.toolbox;
  const vehicleIds = [...answer.toolbox.vehicleIds];
  const time = needs.clock.now();
  const now = formatTimestamp(time);
  const response = maskText(storable(answer.text), secrets);
  const seal = (value: unknown): string => needs.secrets.seal(JSON.stringify(value));

  return needs.db.transaction(async (tx) => {
    const em = tx.em();
    // Vehicles are locked before the session, as in their deletion, and weakly enough to hold up no ingest.
    const vehicles = await em
      .qb(VehicleEntity)
      .select('id')
      .where({ id: vehicleIds })
      .getKnexQuery()
      .forKeyShare();
    if (vehicles.length < vehicleIds.length) throw vehicleGone();
    const session = question.session_id
      ? ((await tx.update(ChatSessionEntity, { id: question.session_id }, { updated_at: now }))[0] ??
        chatSession.missing())
      : await tx.insert(ChatSessionEntity, { ...scopeOf(caller), created_at: now, updated_at: now });
    const session_id = session.id;
    const redacted = seal(distinct([...openRedacted(needs, session), ...answer.redacted]));
    await tx.update(ChatSessionEntity, { id: session_id }, { redacted });
    const drawnOn = vehicleIds.map((vehicle_id) => ({ session_id, vehicle_id }));
    if (drawnOn.length > 0) await em.qb(ChatVehicleEntity).insert(drawnOn).onConflict().ignore().execute();

    if (secrets.size > 0) {
      // The PIN may have been given in an earlier turn.
      for (const earlier of await em.find(ChatMessageEntity, { session_id }))
        earlier.content = maskText(earlier.content, secrets);
      await em.flush();
    }

    const turn = { session_id, created_at: now };
    await tx.insert(ChatMessageEntity, {
      ...turn,
      role: 'user',
      content: maskText(question.message, secrets),
    });
    const reply = await tx.insert(ChatMessageEntity, {
      ...turn,
      role: 'assistant',
      content: response,
      calls,
    });
    const proposals: Proposal[] = [];
    for (const { args, ...draft } of drafts.values()) {
      const expires_at = formatTimestamp(time + PROPOSAL_LIFETIME);
      const row = { ...draft, owner_id: caller.userId, message_id: reply.id, args: seal(args), expires_at };
      proposals.push(toProposal(await tx.insert(ChatProposalEntity, row), time));
    }
    return { response, session_id, calls, proposals };
  });
}
