import { payloadOf, type StatusValues, VALUE_NAMES } from '../../../domain/teslamate/index.js';
import type { Config } from '../../../platform/config/index.js';

/** A car's messages under TeslaMate's topics. Without values they are empty, which clears the topics. */
export function teslaMateMessages(config: Config, id: number, values?: StatusValues): [string, string][] {
  // When they are off, these topics may be a real TeslaMate's.
  if (!config.TESLAMATE_MQTT_ENABLED) return [];
  return VALUE_NAMES.map((name) => [
    `${config.TESLAMATE_MQTT_TOPIC_BASE}/cars/${id}/${name}`,
    payloadOf(values?.[name] ?? null),
  ]);
}
