import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server } from 'node:net';
import { codeOf, messageOf, OperatorError } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';

/** Listens on MQTT_PORT, else on the usual port, else on any free one. Returns the broker's URL. */
export async function listen(
  { config, log }: Pick<Platform, 'config' | 'log'>,
  server: Server,
  host: string,
  usualPort = 1883,
): Promise<string> {
  const bind = async (port: number): Promise<string> => {
    await once(server.listen(port, host), 'listening');
    const bound = server.address() as AddressInfo;
    return `mqtt://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`;
  };
  const port = config.MQTT_PORT ?? usualPort;
  try {
    return await bind(port);
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') {
      throw new OperatorError(
        `The MQTT broker cannot listen: ${messageOf(error)}. Check HOST and MQTT_PORT.`,
      );
    }
    if (config.MQTT_PORT !== undefined) {
      throw new OperatorError(
        `MQTT port ${port} is taken. Set MQTT_PORT to another, or MQTT_URL to use the broker that has it.`,
      );
    }
    const url = await bind(0);
    log.warn(`MQTT port ${port} is taken, so the broker is at ${url}. Set MQTT_PORT to keep one port.`);
    return url;
  }
}
