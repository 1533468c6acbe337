import type { Redacted } from '../../../domain/redaction.js';
import type { Json } from '../../../domain/signals/types.js';

export interface ModelTool {
  name: string;
  description: string;
  /** A JSON Schema. `execute` does the validating. */
  inputSchema: object;
  /** Gets real values, not placeholders. An AppError goes back to the model. */
  execute(args: Record<string, Json>): Promise<Json>;
}

export interface Conversation {
  system: string;
  messages: { role: 'user' | 'assistant'; content: string }[];
  /** Appended to the last user message as JSON, after its fields are redacted. */
  data?: Json | undefined;
  tools?: ModelTool[] | undefined;
  maxSteps?: number | undefined;
  signal?: AbortSignal | undefined;
  /** What earlier turns hid: it is hidden again, under the same placeholders. */
  known?: readonly Redacted[] | undefined;
  /** Gets the answer in pieces, as it is written. */
  onText?: ((text: string) => void) | undefined;
}
