import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail extends Pick<Email, 'subject' | 'text' | 'html' | 'headers'> {
  /** From the envelope. */
  to: string[];
  raw: string;
}

export interface ReceivedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The body, read as JSON or as a form. */
  // biome-ignore lint/suspicious/noExplicitAny: a test reads whatever was sent
  json: any;
}

/** A real SMTP server on loopback. `received` holds only the mail that it accepted. */
export async function startSmtp() {
  const received: ReceivedMail[] = [];
  const logins: { username?: string; password?: string }[] = [];
  let failure: number | null = null;
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _session, done) {
      logins.push({ username, password });
      done(null, { user: username });
    },
    async onData(stream, session, done) {
      const raw = await text(stream);
      if (failure) return done(Object.assign(new Error('Refused'), { responseCode: failure }));
      const to = session.envelope.rcptTo.map(({ address }) => address);
      received.push({ ...(await PostalMime.parse(raw)), to, raw });
      done();
    },
  });
  // A sender that is killed resets its connection.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    received,
    logins,
    port: (server.server.address() as AddressInfo).port,
    /** An SMTP reply code, such as 451 or 550. */
    failWith(status: number | null) {
      failure = status;
    },
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

/** Stands in for a webhook, Telegram and Pushover. Requests that it failed go to `refused`. */
export async function startHttpReceiver() {
  const received: ReceivedRequest[] = [];
  const refused: ReceivedRequest[] = [];
  let failure: { status: number; body: object; headers: Record<string, string> } | null = null;
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const isJson = request.headers['content-type']?.includes('json');
    const json = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    (failure ? refused : received).push({ path: request.url ?? '', headers: request.headers, body, json });
    response.writeHead(failure?.status ?? 200, { 'content-type': 'application/json', ...failure?.headers });
    response.end(JSON.stringify(failure?.body ?? { ok: true, status: 1 }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    received,
    refused,
    port,
    url: `http://127.0.0.1:${port}`,
    failWith(
      status: number | null,
      body: object = { ok: false, status: 0 },
      headers: Record<string, string> = {},
    ) {
      failure = status === null ? null : { status, body, headers };
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export type SmtpReceiver = Awaited<ReturnType<typeof startSmtp>>;
export type HttpReceiver = Awaited<ReturnType<typeof startHttpReceiver>>;
