import { z } from 'zod';
import { defineResource, Id, JsonValue, Timestamp } from '../../../platform/procedure/index.js';

export const chatSession = defineResource({ name: 'chat_session', param: 'session_id', owner: 'user' });
export const chatProposal = defineResource({ name: 'chat_proposal', param: 'id', owner: 'user' });

export const Question = z.object({
  message: z.string().trim().min(1).max(4000),
  session_id: Id.nullish().describe('Continues that session. Without it a new one begins'),
});
export type Question = z.infer<typeof Question>;

export const StreamedQuestion = Question.extend({
  request_id: z
    .string()
    .min(1)
    .max(100)
    .optional()
    .describe('New for each question. It tells a question that is asked again from a reconnect'),
});
export type StreamedQuestion = z.infer<typeof StreamedQuestion>;

const ChatLink = z
  .object({
    kind: z.string().describe('vehicle, drive, charge, geofence or alert'),
    id: Id,
    path: z.string().describe('In the web app'),
  })
  .meta({ id: 'ChatLink' });

export const ChatCall = z
  .object({ tool: z.string(), args: JsonValue, error: z.string().nullable(), links: z.array(ChatLink) })
  .meta({ id: 'ChatCall' });
export type ChatCall = z.infer<typeof ChatCall>;

export const Proposal = z
  .object({
    id: Id,
    tool: z.string(),
    description: z.string().describe('Written by the server from the arguments, not by the model'),
    args: JsonValue.describe('With PINs and passwords masked'),
    destructive: z.boolean(),
    status: z
      .enum(['pending', 'running', 'confirmed', 'failed', 'rejected', 'expired'])
      .meta({ id: 'ChatProposalStatus' }),
    error: z.string().nullable(),
    expires_at: Timestamp,
  })
  .meta({ id: 'ChatProposal' });
export type Proposal = z.infer<typeof Proposal>;

export const Confirmation = Proposal.extend({ result: JsonValue, links: z.array(ChatLink) }).meta({
  id: 'ChatConfirmation',
});
export type Confirmation = z.infer<typeof Confirmation>;

export const ChatReply = z
  .object({ response: z.string(), session_id: Id, calls: z.array(ChatCall), proposals: z.array(Proposal) })
  .meta({ id: 'ChatReply' });
export type ChatReply = z.infer<typeof ChatReply>;

export const ChatEvent = z
  .discriminatedUnion('event', [
    z.object({ event: z.literal('text'), text: z.string() }).meta({ id: 'ChatTextEvent' }),
    ChatCall.extend({ event: z.literal('call') }).meta({ id: 'ChatCallEvent' }),
    Proposal.extend({ event: z.literal('proposal') }).meta({ id: 'ChatProposalEvent' }),
    ChatReply.extend({ event: z.literal('done') }).meta({ id: 'ChatDoneEvent' }),
  ])
  .meta({ id: 'ChatEvent' });
export type ChatEvent = z.infer<typeof ChatEvent>;

export const ChatMessage = z
  .object({
    id: Id,
    session_id: Id,
    role: z.enum(['user', 'assistant']).meta({ id: 'ChatRole' }),
    content: z.string(),
    timestamp: Timestamp,
    calls: z.array(ChatCall),
    proposals: z.array(Proposal),
  })
  .meta({ id: 'ChatMessage' });
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ChatSession = z
  .object({
    id: Id,
    title: z.string().describe('The start of the first question'),
    message_count: z.int32(),
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({ id: 'ChatSession' });
export type ChatSession = z.infer<typeof ChatSession>;
