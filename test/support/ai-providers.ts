import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

export type ProviderKind = 'openai' | 'anthropic' | 'ollama' | 'openai-compatible';

export interface ProviderRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The parsed JSON; empty for a GET. */
  body: { messages?: { role: string; content: unknown }[]; tools?: unknown[]; [key: string]: unknown };
  /** The client left before the answer ended. */
  aborted: boolean;
  closed: Promise<void>;
}

interface Answer {
  text?: string;
  /** A string as `args` is sent as it is, so that it can be broken JSON. */
  calls?: { name: string; args: unknown }[];
  /** 100 tokens in and 20 out unless given. Null reports none. */
  usage?: { input: number; output: number } | null;
  /** Ends the stream before its closing events. */
  cut?: true;
  /** Stops there too, but keeps the connection open. */
  hang?: true;
}
type Reply = Answer | { status: number; headers?: Record<string, string> } | { raw: string };
export type Step = Reply | ((request: ProviderRequest) => Step | Promise<Step>);

export interface Provider {
  env: Record<'AI_PROVIDER' | 'AI_BASE_URL' | 'AI_MODEL' | 'AI_API_KEY', string>;
  requests: ProviderRequest[];
  /** Replaces the answers to come, one a request. With none left, a completion gets a 500. */
  script(...steps: Step[]): void;
  stop(): Promise<void>;
}

const MODEL = 'stand-in';
const KEY = 'sk-stand-in-secret';
const USAGE = { input: 100, output: 20 };

/** Short enough to split every placeholder. */
const pieces = (text = ''): string[] => text.match(/.{1,5}/gsu) ?? [];
const argumentsOf = (args: unknown): string[] =>
  pieces(typeof args === 'string' ? args : JSON.stringify(args));

function* openAiEvents(
  { text, calls = [], usage = USAGE, cut, hang }: Answer,
  id: number,
): Generator<string> {
  const head = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1, model: MODEL };
  const event = (rest: object): string => `data: ${JSON.stringify({ ...head, ...rest })}\n\n`;
  const chunk = (delta: object, finish_reason: string | null = null): string =>
    event({ choices: [{ index: 0, delta, finish_reason }] });
  yield chunk({ role: 'assistant', content: '' });
  for (const content of pieces(text)) yield chunk({ content });
  for (const [index, { name, args }] of calls.entries()) {
    const call = { index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' } };
    yield chunk({ tool_calls: [call] });
    for (const piece of argumentsOf(args))
      yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  if (cut || hang) return;
  yield chunk({}, calls.length ? 'tool_calls' : 'stop');
  if (usage) {
    const { input, output } = usage;
    yield event({
      choices: [],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    });
  }
  yield 'data: [DONE]\n\n';
}

function* anthropicEvents({ text, calls = [], usage, cut, hang }: Answer, id: number): Generator<string> {
  const event = (type: string, rest: object = {}): string =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
  // This format always has the members, so zeros are the nearest to no report.
  const { input, output } = usage === null ? { input: 0, output: 0 } : (usage ?? USAGE);
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: MODEL, content: [] };
  yield event('message_start', { message: { ...message, usage: { input_tokens: input, output_tokens: 1 } } });
  const blocks = [
    ...(text
      ? [
          {
            start: { type: 'text', text: '' },
            deltas: pieces(text).map((text) => ({ type: 'text_delta', text })),
          },
        ]
      : []),
    ...calls.map(({ name, args }, index) => ({
      start: { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
      deltas: argumentsOf(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    })),
  ];
  for (const [index, { start, deltas }] of blocks.entries()) {
    yield event('content_block_start', { index, content_block: start });
    for (const delta of deltas) yield event('content_block_delta', { index, delta });
    yield event('content_block_stop', { index });
  }
  if (cut || hang) return;
  const delta = { stop_reason: calls.length ? 'tool_use' : 'end_turn', stop_sequence: null };
  yield event('message_delta', { delta, usage: { output_tokens: output } });
  yield event('message_stop');
}

function sendJson(response: ServerResponse, status: number, body: object, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** A model provider on a local port, which speaks its kind's wire format and answers from a script. */
export async function startProvider(kind: ProviderKind): Promise<Provider> {
  const requests: ProviderRequest[] = [];
  const completions = kind === 'anthropic' ? '/v1/messages' : '/v1/chat/completions';
  let steps: Step[] = [];

  async function answer(request: ProviderRequest, response: ServerResponse): Promise<void> {
    // Real providers quote the key in their errors too.
    const refuse = (status: number, headers?: object): void =>
      sendJson(
        response,
        status,
        { type: 'error', error: { type: 'api_error', message: `Refused ${KEY}` } },
        headers,
      );
    const { authorization, 'x-api-key': key } = request.headers;
    if (kind === 'anthropic' ? key !== KEY : kind !== 'ollama' && authorization !== `Bearer ${KEY}`)
      return refuse(401);
    const path = request.path.split('?')[0];
    if (path === '/v1/models' && !steps.length)
      return sendJson(response, 200, { data: [{ id: kind === 'ollama' ? `${MODEL}:latest` : MODEL }] });
    if (path !== completions && path !== '/v1/models') return refuse(404);
    let step: Step = steps.shift() ?? { status: 500 };
    while (typeof step === 'function') step = await step(request);
    if ('status' in step) return refuse(step.status, step.headers);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if ('raw' in step) return void response.end(step.raw);
    for (const event of (kind === 'anthropic' ? anthropicEvents : openAiEvents)(step, requests.length))
      response.write(event);
    if (!step.hang) response.end();
  }

  const server = createServer(async (incoming, response) => {
    const request: ProviderRequest = {
      path: incoming.url ?? '',
      headers: incoming.headers,
      body: {},
      aborted: false,
      closed: once(response, 'close').then(() => {
        request.aborted = !response.writableEnded;
      }),
    };
    request.body = JSON.parse((await readText(incoming).catch(() => '')) || '{}');
    requests.push(request);
    await answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    env: {
      AI_PROVIDER: kind,
      AI_BASE_URL: kind === 'openai' ? `${origin}/v1` : origin,
      AI_MODEL: MODEL,
      AI_API_KEY: KEY,
    },
    requests,
    script: (...next) => {
      steps = next;
    },
    stop: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
