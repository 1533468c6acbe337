import type { IClientOptions, MqttClient } from 'mqtt';
import type { Needs } from '../needs.js';

export type BrokerNeeds = Needs<'config' | 'mqtt'>;

/** Undefined for the embedded broker. */
export function externalBroker({ config }: Needs<'config'>): string | undefined {
  return config.HOME_ASSISTANT_MQTT_URL ?? config.MQTT_URL;
}

/** A client of Home Assistant's broker. It has no session and never reconnects, so nothing queues up in an outage. */
export async function connectToBroker(
  needs: BrokerNeeds,
  { anonymous = false, ...options }: IClientOptions & { anonymous?: boolean },
): Promise<MqttClient> {
  const { HOME_ASSISTANT_MQTT_URL, MQTT_USERNAME, MQTT_PASSWORD } = needs.config;
  const url = externalBroker(needs) ?? needs.mqtt.url;
  const { connect } = await import('mqtt');
  return connect(anonymous ? withoutLogin(url) : url, {
    clean: true,
    keepalive: 20,
    reconnectPeriod: 0,
    connectTimeout: 5_000,
    ...(!anonymous && !HOME_ASSISTANT_MQTT_URL && { username: MQTT_USERNAME, password: MQTT_PASSWORD }),
    ...options,
  });
}

function withoutLogin(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href;
}
