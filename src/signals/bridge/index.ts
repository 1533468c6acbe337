import { join } from 'node:path';
import { OperatorError } from '../../domain/errors.js';
import type { Config } from '../../platform/config/index.js';
import { lockFolder } from '../../platform/folder-lock.js';
import type { Platform } from '../../platform/platform.js';
import { publishSpool } from './publisher.js';
import { Spool } from './spool.js';
import { subscribeToRecords } from './subscriber.js';
import { Translator } from './translator.js';

export interface Bridge {
  /** Resolves once every record received is on disk. What is unsent goes out at the next start. */
  stop(): Promise<void>;
}

/** Carries the records of the vendor's telemetry server from Redis, through a spool on disk, to MQTT. */
export async function startBridge({
  config,
  log,
  clock,
}: Pick<Platform, 'config' | 'log' | 'clock'>): Promise<Bridge> {
  const source = config.FLEET_TELEMETRY_REDIS_URL;
  if (!source) {
    throw new OperatorError(
      "Set FLEET_TELEMETRY_REDIS_URL to the Redis that the vendor's telemetry server publishes to.",
    );
  }
  const broker = { url: brokerUrl(config), username: config.MQTT_USERNAME, password: config.MQTT_PASSWORD };
  const folder = join(config.DATA_DIR, 'bridge');
  const lock = await lockFolder(folder);
  if (!lock) throw new OperatorError(`Another bridge is using ${folder}. Stop it, or set another DATA_DIR.`);

  try {
    const spool = await Spool.open({ folder, log, clock });
    const translator = new Translator(config.FLEET_TELEMETRY_TOPIC_BASE);
    const unsubscribe = await subscribeToRecords(source, log, (channel, record) => {
      for (const message of translator.translate(channel, record)) spool.append(message);
    });
    const stopping = new AbortController();
    const publishing = publishSpool({ ...broker, spool, log, clock }, stopping.signal);
    const stop = async (): Promise<void> => {
      await unsubscribe();
      stopping.abort();
      await publishing;
      await spool.close().finally(() => lock.release());
    };
    let stopped: Promise<void> | undefined;
    return { stop: () => (stopped ??= stop()) };
  } catch (error) {
    await lock.release();
    throw error;
  }
}

function brokerUrl({ MQTT_URL, MQTT_PORT = 1883 }: Config): string {
  if (MQTT_URL) return MQTT_URL;
  if (MQTT_PORT === 0)
    throw new OperatorError("MQTT_PORT is 0, which names no broker. Set MQTT_URL to Voltrail's.");
  return `mqtt://127.0.0.1:${MQTT_PORT}`;
}
