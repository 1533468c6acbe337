import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { badRequest } from '../../domain/errors.js';
import { parseJson } from '../../domain/json.js';
import type { Tools } from '../../features/helix/index.js';
import { type Context, can, type ProcedureMeta } from '../../platform/procedure/index.js';
import { createContext } from '../context.js';
import { DEFAULT_BODY_LIMIT, readBody } from '../http/body.js';
import type { Guards, Needs } from '../needs.js';
import { createServer } from './server.js';

const PROTOCOL_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];
/** For the rate limit alone: the caller is identified beforehand, and needs no scope to shake hands. */
const MESSAGE: ProcedureMeta = { tag: 'MCP', summary: 'MCP', route: 'POST /mcp', access: can.anyone('read') };

/** A tool's call is counted by its own procedure, and any other message here. */
async function count(tools: Tools, ctx: Context, message: unknown): Promise<void> {
  const name = isJSONRPCRequest(message) && CallToolRequestSchema.safeParse(message).data?.params.name;
  if (name && tools.find(name)) return;
  await ctx.gate.pass({ ctx, path: 'mcp', type: 'query', meta: MESSAGE, input: {} }, async () => {});
}

/** Stateless: each request has a server of its own, which knows only that caller's tools. */
export async function answer(
  needs: Guards & Needs<'tools'>,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<unknown> {
  const ctx = createContext(needs, request.raw, 'mcp');
  const caller = await needs.gate.admit(ctx, 'mcp');
  const body = await readBody(request.raw, DEFAULT_BODY_LIMIT);
  const message = parseJson(body);
  await count(needs.tools, ctx, message);
  if (Array.isArray(message)) throw badRequest('Send one JSON-RPC message per request, not a batch.');

  const server = createServer(needs.tools, ctx, caller);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    const headers = new Headers();
    for (const name of PROTOCOL_HEADERS) {
      const value = request.headers[name];
      if (typeof value === 'string') headers.set(name, value);
    }
    // The SDK wants an absolute URL, and never contacts it.
    const response = await transport.handleRequest(
      new Request('http://localhost/mcp', { method: 'POST', headers, body }),
    );
    const text = await response.text();
    return reply
      .code(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(text || undefined);
  } finally {
    await server.close();
  }
}
