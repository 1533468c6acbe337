import { aborted, bodyOf, fromReply, VoltrailError } from './error.js';
import { type Repeatable, withRetries } from './retry.js';
import type { CallOptions, ClientOptions } from './types.js';

const QUERY_TIMEOUT_MS = 30_000;
const MUTATION_TIMEOUT_MS = 120_000;

export interface Outgoing {
  /** Below `/api/v1`. */
  path: string;
  /** With a body, the request is a POST. */
  body?: string;
}

export interface Answer<Data> {
  data: Data;
  headers: Headers;
}

function apiRoot(url: string): string {
  const page = globalThis.location?.href;
  const parsed = URL.canParse?.(url, page) === false ? null : new URL(url, page);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new TypeError('url must be an http or https address with no login, such as http://localhost:8080.');
  }
  return `${parsed.origin}${parsed.pathname.replace(/\/+$/, '').replace(/\/api\/v1$/, '')}/api/v1`;
}

export function trpcGet(path: string, input: unknown): Outgoing {
  return { path: `/trpc/${path}?input=${encodeURIComponent(JSON.stringify(input ?? {}))}` };
}

export class Transport {
  private readonly root: string;
  private readonly options: ClientOptions;

  constructor(options: ClientOptions) {
    this.root = apiRoot(options.url);
    this.options = options;
    // Checked here because the error from `Headers` would quote the key.
    if (/[^ -~]/.test(options.apiKey?.trim() ?? '')) throw new TypeError('apiKey must be one line of ASCII.');
  }

  send({ path, body }: Outgoing, signal: AbortSignal, extra?: Record<string, string>): Promise<Response> {
    const { apiKey, credentials, strict, headers: shared, fetch: send = fetch } = this.options;
    const headers = new Headers(typeof shared === 'function' ? shared() : shared);
    if (apiKey) headers.set('authorization', `Bearer ${apiKey.trim()}`);
    if (strict) headers.append('prefer', 'handling=strict');
    if (body !== undefined) headers.set('content-type', 'application/json');
    for (const [name, value] of Object.entries(extra ?? {})) headers.set(name, value);
    return send(this.root + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers,
      body,
      signal,
      credentials,
    });
  }

  request<Data>(
    outgoing: Outgoing,
    repeatable: Repeatable,
    options: CallOptions = {},
  ): Promise<Answer<Data>> {
    const {
      retries = this.options.retries,
      maxRetryDelayMs = this.options.maxRetryDelayMs,
      signal,
    } = options;
    return withRetries(() => this.attempt(outgoing, options), repeatable, {
      retries,
      maxRetryDelayMs,
      signal,
    });
  }

  private async attempt<Data>(outgoing: Outgoing, options: CallOptions): Promise<Answer<Data>> {
    const usual = outgoing.body === undefined ? QUERY_TIMEOUT_MS : MUTATION_TIMEOUT_MS;
    const limitMs = options.timeoutMs ?? this.options.timeoutMs ?? usual;
    const deadline = new AbortController();
    const timer = limitMs > 0 && limitMs < 2 ** 31 ? setTimeout(() => deadline.abort(), limitMs) : undefined;
    const signal = options.signal ? AbortSignal.any([options.signal, deadline.signal]) : deadline.signal;
    try {
      const response = await this.send(outgoing, signal, options.headers);
      const body = await bodyOf<Data>(response);
      if (response.ok && !body?.errors) {
        if (body?.result) return { data: body.result.data, headers: response.headers };
        if (body?.data) return { data: body.data, headers: response.headers };
      }
      throw fromReply(response, body);
    } catch (cause) {
      if (cause instanceof VoltrailError) throw cause;
      if (options.signal?.aborted) throw aborted(cause);
      if (signal.aborted)
        throw new VoltrailError(`No reply within ${limitMs} ms.`, { code: 'TIMEOUT', cause });
      throw new VoltrailError(`Cannot reach ${this.root}.`, { code: 'NETWORK_ERROR', cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
