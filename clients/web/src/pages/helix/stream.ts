import type { Input, Output } from '@voltrail/client';
import { restUrl } from '../../kit';

export type ChatEvent = Output<'chatbot.stream'>;

const fieldOf = (block: string, name: string): string | undefined =>
  block
    .split('\n')
    .find((line) => line.startsWith(`${name}: `))
    ?.slice(name.length + 2);

/** One connection. The client's subscriptions reconnect, which would ask the question, and pay for it, again. */
export async function* streamAnswer(
  input: Input<'chatbot.stream'>,
  signal: AbortSignal,
): AsyncGenerator<ChatEvent> {
  const url = restUrl(`/trpc/chatbot.stream?input=${encodeURIComponent(JSON.stringify(input))}`);
  const response = await fetch(url, { signal, headers: { accept: 'text/event-stream' } });
  if (!response.body || !response.headers.get('content-type')?.includes('text/event-stream')) {
    const body = await response.json().catch(() => null);
    throw new Error(body?.error?.message ?? body?.message ?? `The server answered ${response.status}.`);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split('\n\n');
    rest = blocks.pop() ?? '';
    for (const block of blocks) {
      const [name, data] = [fieldOf(block, 'event'), fieldOf(block, 'data')];
      if (data && name === 'serialized-error') throw new Error(JSON.parse(data).message);
      if (data && !name) yield JSON.parse(data);
    }
  }
}
