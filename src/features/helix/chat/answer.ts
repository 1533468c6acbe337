import type { CallContext } from '../../../platform/procedure/index.js';
import type { Ai } from '../ai/ai.js';
import type { Needs } from '../needs.js';
import { HISTORY_MESSAGES, recentTurns, systemText } from './prompt.js';
import { saveTurn } from './save.js';
import type { ChatEvent, ChatReply, Question } from './schemas.js';
import { listMessages, loadSession, openRedacted } from './sessions.js';
import { Toolbox, type ToolboxNeeds } from './toolbox.js';

export type ChatNeeds = ToolboxNeeds & Needs<'clock' | 'secrets' | 'settings'> & { ai: Ai };

/** One turn of a chat. `report` gets the text and the calls as they come. */
export async function answer(
  needs: ChatNeeds,
  ctx: CallContext,
  question: Question,
  signal: AbortSignal | undefined,
  report: (event: ChatEvent) => void = () => undefined,
): Promise<ChatReply> {
  const { caller } = ctx;
  const id = question.session_id;
  const known = id ? openRedacted(needs, await loadSession(needs.db, caller, id)) : [];
  const history = id
    ? await listMessages(needs, caller, { session_id: id, limit: HISTORY_MESSAGES, offset: 0 })
    : [];
  const toolbox = new Toolbox(needs, ctx, signal, (call) => report({ event: 'call', ...call }));
  const reply = await needs.ai.converse(caller.userId, {
    system: systemText(needs.clock.now(), await needs.settings.of(caller.userId)),
    messages: [...recentTurns(history), { role: 'user', content: question.message }],
    tools: toolbox.offer(),
    known,
    onText: (text) => report({ event: 'text', text }),
    signal,
  });
  return saveTurn(needs, caller, question, { ...reply, toolbox });
}
