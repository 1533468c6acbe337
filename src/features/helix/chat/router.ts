import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  period,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { ChatSessionEntity } from '../entities.js';
import { answer, type ChatNeeds } from './answer.js';
import { confirmProposal, rejectProposal } from './proposals.js';
import {
  ChatEvent,
  ChatMessage,
  ChatReply,
  ChatSession,
  Confirmation,
  chatProposal,
  chatSession,
  Proposal,
  Question,
  StreamedQuestion,
} from './schemas.js';
import { listMessages, listSessions } from './sessions.js';
import { streamAnswer } from './stream.js';

const procedure = procedureWith({ tag: 'Chatbot', feature: ['chat'] });

export const chatbotRouter = (needs: ChatNeeds): Procedures => ({
  send: procedure({
    summary: 'Ask Helix a question',
    description:
      'The model reads with your rights. A command or a change comes back as a proposal to confirm.',
    route: 'POST /chatbot',
    access: can.read(chatSession),
    errors: [409, 502, 503],
  })
    .input(Question)
    .output(ChatReply)
    .mutation(({ ctx, input, signal }) => answer(needs, ctx, input, signal)),

  stream: procedure({
    summary: 'Ask Helix a question, and follow the answer as it is written',
    description: 'The same request is answered once. A reconnect gets a 409.',
    route: 'GET /chatbot/stream',
    access: can.read(chatSession),
    event: ChatEvent,
    errors: [409, 502, 503],
  })
    .input(StreamedQuestion)
    .subscription(({ ctx, input, signal }) => streamAnswer(needs, ctx, input, signal)),

  history: procedure({
    summary: 'List your latest chat messages, oldest first',
    description: 'The next page holds the messages before these.',
    route: 'GET /chatbot/history',
    relations: [{ on: 'ChatSession', field: 'messages', args: { session_id: 'id' } }],
    paged: true,
    access: can.read(chatSession),
  })
    .input(z.object({ session_id: Id.optional(), ...cursorPaging(100), ...period }))
    .output(z.array(ChatMessage))
    .query(({ ctx, input }) => listMessages(needs, ctx.caller, input, ctx)),

  sessions: procedure({
    summary: 'List your chat sessions, latest first',
    description: 'The period goes by the latest message.',
    route: 'GET /chatbot/sessions',
    paged: true,
    access: can.read(),
  })
    .input(z.object({ ...cursorPaging(), ...period }))
    .output(z.array(ChatSession))
    .query(({ ctx, input }) => listSessions(needs.db, ctx, input)),

  deleteSession: procedure({
    summary: 'Delete a chat session with its messages and proposals',
    route: 'DELETE /chatbot/sessions/{session_id}',
    access: can.manageAccount('write', chatSession),
  })
    .input(z.object({ session_id: Id }))
    .output(Message)
    .mutation(async ({ input }) => {
      await needs.db.em().nativeDelete(ChatSessionEntity, input.session_id);
      return { message: 'The session is deleted.' };
    }),

  confirm: procedure({
    summary: 'Carry out a proposal',
    description:
      'It runs once, and needs the rights, key scope and TOTP code that the call itself would need.',
    route: 'POST /chatbot/proposals/{id}/confirm',
    // The proposed call passes the gate by itself, under its own access rule.
    access: can.read(chatProposal),
    errors: [409, 422, 502, 503, 504],
  })
    .input(z.object({ id: Id }))
    .output(Confirmation)
    .mutation(({ ctx, input }) => confirmProposal(needs, ctx, input.id)),

  reject: procedure({
    summary: 'Reject a proposal',
    route: 'POST /chatbot/proposals/{id}/reject',
    access: can.read(chatProposal),
    errors: [409],
  })
    .input(z.object({ id: Id }))
    .output(Proposal)
    .mutation(({ ctx, input }) => rejectProposal(needs, ctx, input.id)),
});
