import type { CallContext } from '../../../platform/procedure/index.js';
import { HISTORY_MESSAGES, recentTurns, systemText } from './prompt.js';
import { saveTurn } from './save.js';
import type { ChatEvent, ChatReply, Question } from './schemas.js';
import { listMessages, loadSession, openRedacted, type Redacted } from './sessions.js';
import { Toolbox } from './toolbox.js';

/** One turn of a chat. `report` gets the text and the calls as they come. */
export async function answer(
  ctx: CallContext,
  question: Question,
  signal: AbortSignal | undefined,
  report: (event: ChatEvent) => void = () => undefined,
): Promise<ChatReply> {
  const { services, caller } = ctx;
  const id = question.session_id;
  const known = id ? openRedacted(services, (await loadSession(ctx, id)).redacted) : [];
  const history = id ? await listMessages(ctx, id, { limit: HISTORY_MESSAGES, offset: 0 }) : [];
  const toolbox = new Toolbox(ctx, signal, (call) => report({ event: 'call', ...call }));
  const redacted: Redacted[] = [];
  const pieces = services.ai.converse(ctx, {
    system: systemText(services.clock.now(), await services.settings.of(caller.userId)),
    messages: [...recentTurns(history), { role: 'user', content: question.message }],
    tools: toolbox.offer(),
    known,
    onRedacted: (values) => void redacted.push(...values),
    signal,
  });
  let text = '';
  for await (const piece of pieces) {
    text += piece.text;
    report({ event: 'text', text: piece.text });
  }
  return saveTurn(ctx, question, { text, toolbox, redacted });
}
