import { createHash, timingSafeEqual } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { OperatorError } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';

export interface Access {
  /** The address to listen on. */
  host: string;
  admits(username: string | undefined, password: Buffer | undefined): boolean;
}

const digest = (secret: string | Buffer): Buffer => createHash('sha256').update(secret).digest();

const isLoopback = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));

/** Who may use the embedded broker. Without credentials it stays on loopback, whatever HOST says. */
export function brokerAccess({ config, log }: Pick<Platform, 'config' | 'log'>): Access {
  const { HOST, MQTT_USERNAME, MQTT_PASSWORD } = config;
  if (MQTT_USERNAME && MQTT_PASSWORD) {
    const expected = Buffer.concat([digest(MQTT_USERNAME), digest(MQTT_PASSWORD)]);
    return {
      host: HOST,
      admits: (username, password) =>
        timingSafeEqual(expected, Buffer.concat([digest(username ?? ''), digest(password ?? '')])),
    };
  }
  if (MQTT_USERNAME || MQTT_PASSWORD) {
    throw new OperatorError('The embedded broker needs MQTT_USERNAME and MQTT_PASSWORD together. Set both.');
  }
  if (isLoopback(HOST)) return { host: HOST, admits: () => true };
  log.warn(`The MQTT broker stays on 127.0.0.1. Set MQTT_USERNAME and MQTT_PASSWORD to open it on ${HOST}.`);
  return { host: '127.0.0.1', admits: () => true };
}
