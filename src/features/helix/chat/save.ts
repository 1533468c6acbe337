import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { CallContext } from '../../../platform/procedure/index.js';
import { vehicleGone } from './errors.js';
import { maskText } from './masking.js';
import { type ChatReply, chatSession, type Proposal, type Question } from './schemas.js';
import { openRedacted, proposalColumns, type Redacted, scopeOf } from './sessions.js';
import type { Toolbox } from './toolbox.js';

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
  { services, caller }: CallContext,
  question: Question,
  answer: { text: string; toolbox: Toolbox; redacted: Redacted[] },
): Promise<ChatReply> {
  const { calls, drafts, secrets } = answer.toolbox;
  const vehicleIds = [...answer.toolbox.vehicleIds];
  const time = services.clock.now();
  const now = formatTimestamp(time);
  const response = maskText(storable(answer.text), secrets);

  return services.db.transaction(async (tx) => {
    const vehicles = await tx.query('select id from vehicles where id = any($1) for key share', [vehicleIds]);
    if (vehicles.length < vehicleIds.length) throw vehicleGone();
    type Row = { id: number; redacted: string | null };
    const [session] = question.session_id
      ? await tx.query<Row>('update chat_sessions set updated_at = $2 where id = $1 returning id, redacted', [
          question.session_id,
          now,
        ])
      : await tx.query<Row>(
          'insert into chat_sessions (owner_id, key_id, created_at, updated_at) values ($1, $2, $3, $3) returning id, redacted',
          [...scopeOf(caller), now],
        );
    const { id, redacted } = session ?? chatSession.missing();
    const known = distinct([...openRedacted(services, redacted), ...answer.redacted]);
    await tx.query('update chat_sessions set redacted = $2 where id = $1', [
      id,
      services.secrets.seal(JSON.stringify(known)),
    ]);
    await tx.query(
      'insert into chat_vehicles (session_id, vehicle_id) select $1, unnest($2::int[]) on conflict do nothing',
      [id, vehicleIds],
    );

    if (secrets.size > 0) {
      // The PIN may have been given in an earlier turn.
      const earlier = await tx.query<{ id: number; content: string }>(
        'select id, content from chat_messages where session_id = $1',
        [id],
      );
      for (const message of earlier) {
        const masked = maskText(message.content, secrets);
        if (masked !== message.content)
          await tx.query('update chat_messages set content = $2 where id = $1', [message.id, masked]);
      }
    }

    const insert =
      'insert into chat_messages (session_id, role, content, calls, created_at) values ($1, $2, $3, $4::text::json, $5) returning id';
    await tx.query(insert, [id, 'user', maskText(question.message, secrets), '[]', now]);
    const [message] = await tx.query<{ id: number }>(insert, [
      id,
      'assistant',
      response,
      JSON.stringify(calls),
      now,
    ]);

    const proposals: Proposal[] = [];
    for (const { tool, description, args, shownArgs } of drafts.values()) {
      const stored = await tx.query<Proposal>(
        `insert into chat_proposals as p (owner_id, message_id, tool, description, destructive, shown_args, args, expires_at)
         values ($1, $2, $3, $4, $5, $6::text::json, $7, $8) returning ${proposalColumns('$9')}`,
        [
          caller.userId,
          message?.id,
          tool.name,
          description,
          tool.destructive,
          JSON.stringify(shownArgs),
          services.secrets.seal(JSON.stringify(args)),
          formatTimestamp(time + PROPOSAL_LIFETIME),
          now,
        ],
      );
      proposals.push(...stored);
    }
    return { response, session_id: id, calls, proposals };
  });
}
