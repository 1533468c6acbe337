import { createHash } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { defineError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, MINUTE } from '../../../domain/time.js';
import { type CallContext, type Caller, toAppError, toTrpcError } from '../../../platform/procedure/index.js';
import { ChatStreamEntity } from '../entities.js';
import { answer, type ChatNeeds } from './answer.js';
import type { ChatEvent, StreamedQuestion } from './schemas.js';
import { loadSession, scopeOf } from './sessions.js';

const alreadyAsked = defineError(
  'CHAT_ALREADY_ASKED',
  409,
  'This question was already asked. To ask it again, send a new request_id.',
);

/** A client that reconnects sends the same request again. Only the first may reach the model. */
async function claim({ db, clock }: ChatNeeds, caller: Caller, question: StreamedQuestion): Promise<string> {
  const { request_id, session_id, message } = question;
  const identity = [Object.values(scopeOf(caller)), request_id ?? [session_id ?? null, message]];
  const fingerprint = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
  const now = clock.now();
  await db.em().nativeDelete(ChatStreamEntity, { fingerprint, expires_at: { $lte: formatTimestamp(now) } });
  const expires_at = formatTimestamp(now + (request_id ? DAY : 10 * MINUTE));
  if (await db.insertIfNew(ChatStreamEntity, { fingerprint, expires_at })) return fingerprint;
  // tRPC's client reconnects after a 5xx without showing it, so the refusal repeats the cause.
  const first = await db.em().findOne(ChatStreamEntity, { fingerprint });
  throw alreadyAsked(first?.failure ? `${first.failure} To ask again, send a new request_id.` : undefined);
}

async function* eventsOf(
  needs: ChatNeeds,
  ctx: CallContext,
  question: StreamedQuestion,
  fingerprint: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<ChatEvent, void> {
  const ended = new AbortController();
  const emitter = new EventEmitter();
  const reports = on(emitter, 'report') as AsyncIterable<[ChatEvent | null]>;
  const report = (event: ChatEvent | null): void => void emitter.emit('report', event);
  const stop = signal ? AbortSignal.any([signal, ended.signal]) : ended.signal;
  const turn = answer(needs, ctx, question, stop, report);
  const finish = (): void => report(null);
  turn.then(finish, finish);
  try {
    for await (const [event] of reports) {
      if (!event) break;
      yield event;
    }
    const reply = await turn;
    for (const proposal of reply.proposals) yield { event: 'proposal', ...proposal };
    yield { event: 'done', ...reply };
  } catch (thrown) {
    if (stop.aborted) return;
    const error = toAppError(thrown);
    await needs.db.update(ChatStreamEntity, { fingerprint }, { failure: error.message });
    throw toTrpcError(error);
  } finally {
    ended.abort();
  }
}

/** Refuses before the stream begins, because an EventSource gives up only on an error status. */
export async function streamAnswer(
  needs: ChatNeeds,
  ctx: CallContext,
  question: StreamedQuestion,
  signal: AbortSignal | undefined,
): Promise<AsyncGenerator<ChatEvent, void>> {
  // A GET, which any page can make a browser send, and it spends money.
  if (ctx.request.headers['sec-fetch-site'] === 'cross-site')
    throw forbidden('Another site may not ask Helix a question.');
  if (question.session_id) await loadSession(needs.db, ctx.caller, question.session_id);
  return eventsOf(needs, ctx, question, await claim(needs, ctx.caller, question), signal);
}
