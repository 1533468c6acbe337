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
  .meta({ id: 'ChatLink', description: 'A record that an answer draws on, with its page in the web app' });

export const ChatCall = z
  .object({ tool: z.string(), args: JsonValue, error: z.string().nullable(), links: z.array(ChatLink) })
  .meta({ id: 'ChatCall', description: 'A tool that the assistant used to answer' });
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
      .meta({ id: 'ChatProposalStatus', description: 'What became of a change that the assistant proposed' }),
    error: z.string().nullable(),
    expires_at: Timestamp,
  })
  .meta({
    id: 'ChatProposal',
    description: 'A change that the assistant proposes. It runs only once you confirm it',
  });
export type Proposal = z.infer<typeof Proposal>;

export const Confirmation = Proposal.extend({ result: JsonValue, links: z.array(ChatLink) }).meta({
  id: 'ChatConfirmation',
  description: 'A proposal after it was confirmed, with the result of running it',
});
export type Confirmation = z.infer<typeof Confirmation>;

export const ChatReply = z
  .object({ response: z.string(), session_id: Id, calls: z.array(ChatCall), proposals: z.array(Proposal) })
  .meta({
    id: 'ChatReply',
    description: "The assistant's answer, with the tools that it used and the changes that it proposes",
  });
export type ChatReply = z.infer<typeof ChatReply>;

export const ChatEvent = z
  .discriminatedUnion('event', [
    z
      .object({ event: z.literal('text'), text: z.string() })
      .meta({ id: 'ChatTextEvent', description: "The next piece of the assistant's streamed answer" }),
    ChatCall.extend({ event: z.literal('call') }).meta({
      id: 'ChatCallEvent',
      description: "A chat stream's news that the assistant used a tool",
    }),
    Proposal.extend({ event: z.literal('proposal') }).meta({
      id: 'ChatProposalEvent',
      description: "A chat stream's news that the assistant proposes a change",
    }),
    ChatReply.extend({ event: z.literal('done') }).meta({
      id: 'ChatDoneEvent',
      description: 'The last event of a chat stream, with the whole answer',
    }),
  ])
  .meta({ id: 'ChatEvent', description: "One event of the assistant's streamed answer" });
export type ChatEvent = z.infer<typeof ChatEvent>;

export const ChatMessage = z
  .object({
    id: Id,
    session_id: Id,
    role: z.enum(['user', 'assistant']).meta({ id: 'ChatRole', description: 'Who wrote a chat message' }),
    content: z.string(),
    timestamp: Timestamp,
    calls: z.array(ChatCall),
    proposals: z.array(Proposal),
  })
  .meta({ id: 'ChatMessage', description: 'One question or answer of a conversation with the assistant' });
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ChatSession = z
  .object({
    id: Id,
    title: z.string().describe('The start of the first question'),
    message_count: z.int32(),
    created_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({ id: 'ChatSession', description: 'A conversation with the assistant' });
export type ChatSession = z.infer<typeof ChatSession>;
