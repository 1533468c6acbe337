import { isIP } from 'node:net';
import { z } from 'zod';
import { AppError, codeOf } from '../../../../domain/errors.js';
import { checkOutboundHost, resolveOutboundHost } from '../../../../platform/outbound.js';
import { DeliveryFailure, type Outgoing, oneLine, shorten } from '../message.js';
import { Line, type Sender } from './sender.js';

const TIMEOUT_MS = 10_000;
const Address = z.email({ pattern: z.regexes.html5Email }).max(254);

const schema = z
  .strictObject({
    host: z.union([z.hostname(), z.ipv6()], 'Expected a host name or an address'),
    port: z.int().min(1).max(65_535).default(587),
    from: Address,
    to: z.union(
      [Address, z.array(Address).min(1).max(20)],
      'Expected an email address, or up to 20 in an array',
    ),
    username: Line.optional(),
    password: Line.optional(),
    security: z.enum(['auto', 'tls', 'starttls', 'none']).default('auto'),
  })
  .refine(({ username, password }) => !username === !password, {
    path: ['password'],
    error: 'Expected both username and password, or neither',
  });
type Settings = z.infer<typeof schema>;

async function sendTo(address: string, config: Settings, message: Outgoing): Promise<void> {
  const { host, port, from, to, username, password, security } = config;
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({
    host: address,
    port,
    secure: security === 'tls' || (security === 'auto' && port === 465),
    requireTLS: security === 'starttls' || (security === 'auto' && password !== undefined),
    ignoreTLS: security === 'none',
    ...(!isIP(host) && { tls: { servername: host } }),
    ...(username && password && { auth: { user: username, pass: password } }),
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  try {
    await transport.sendMail({
      from: { name: 'Voltrail', address: from },
      to,
      // A reader would decode a name that looks like an RFC 2047 encoded word.
      subject: shorten(oneLine(message.title).replaceAll('=?', '= ?'), 200),
      text: message.text,
      messageId: `<${message.deliveryId}@${from.split('@')[1]}>`,
      headers: { 'Auto-Submitted': 'auto-generated', 'X-Voltrail-Delivery': message.deliveryId },
    });
  } finally {
    transport.close();
  }
}

/** Leaves out the server's own words, which may quote the login. */
function failureOf(error: unknown, host: string): Error {
  if (error instanceof AppError) return error;
  const { responseCode } = error as { responseCode?: number };
  const code = codeOf(error) ?? 'unknown cause';
  if (!responseCode) return new DeliveryFailure(`The connection to ${host} failed (${code}).`, false);
  const step = { EAUTH: 'the login', ETLS: 'STARTTLS', EENVELOPE: 'an address' }[code] ?? 'the mail';
  return new DeliveryFailure(`${host} refused ${step} with ${responseCode}.`, responseCode >= 500);
}

const neverConnected = (error: unknown): boolean => (error as { syscall?: string }).syscall === 'connect';

export const email: Sender<Settings> = {
  schema,
  secrets: ['password'],
  destination: ['host', 'port', 'username', 'security'],
  minInterval: 0,
  check: ({ host }, allowPrivate) => checkOutboundHost(host, allowPrivate),

  async send(config, message, { allowPrivate }) {
    try {
      const addresses = await resolveOutboundHost(config.host, allowPrivate);
      for (const [index, address] of addresses.entries()) {
        try {
          return await sendTo(address, config, message);
        } catch (error) {
          if (!neverConnected(error) || index === addresses.length - 1) throw error;
        }
      }
    } catch (error) {
      throw failureOf(error, config.host);
    }
  },
};
