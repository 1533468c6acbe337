import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { ApiKeyEntity, UserEntity } from '../accounts/index.js';
import type { ChatCall, ChatMessage, Proposal } from './chat/schemas.js';

export const AiUsageEntity = entity('ai_usage', {
  day: column.integer().primary().autoincrement(false),
  spent_micro_usd: column.bigint(),
});

export const ChatSessionEntity = entity('chat_sessions', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  key_id: column.reference(ApiKeyEntity).nullable(),
  redacted: column.sealed().nullable(),
  created_at: column.timestamp(),
  updated_at: column.timestamp(),
});

export const ChatMessageEntity = entity('chat_messages', {
  id: column.id(),
  session_id: column.reference(ChatSessionEntity),
  session: column.relation(ChatSessionEntity, 'session_id'),
  role: column.text<ChatMessage['role']>(),
  content: column.text(),
  calls: column.json<ChatCall[]>().columnType('json').defaultRaw("'[]'"),
  created_at: column.timestamp(),
});

export const ChatProposalEntity = entity('chat_proposals', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  message_id: column.reference(ChatMessageEntity),
  message: column.relation(ChatMessageEntity, 'message_id'),
  tool: column.text(),
  description: column.text(),
  destructive: column.boolean(),
  shown_args: column.json<object>().columnType('json').defaultRaw("'{}'"),
  args: column.sealed().nullable(),
  status: column.text<Proposal['status']>().default('pending'),
  error: column.text().nullable(),
  expires_at: column.timestamp(),
});

export const ChatVehicleEntity = entity('chat_vehicles', {
  session_id: column.reference(ChatSessionEntity).primary(),
  vehicle_id: column.reference(VehicleEntity).primary(),
});

export const ChatStreamEntity = entity('chat_streams', {
  fingerprint: column.text().primary(),
  failure: column.text().nullable(),
  expires_at: column.timestamp(),
});
