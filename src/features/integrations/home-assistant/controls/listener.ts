import type { MqttClient } from 'mqtt';
import { BrokerClient, type BrokerNeeds, connectToBroker, willFor } from '../broker.js';
import type { ControlTopics } from './topics.js';

const HANDSHAKE_MS = 5_000;

export interface Message {
  topic: string;
  payload: Buffer;
  /** It was published with the retain flag, whether just now or long ago. */
  retained: boolean;
}

/**
 * Hears commands. At QoS 0 and with no session, the broker neither keeps one for later nor delivers it again.
 * It speaks MQTT 5, since 3.1.1 hides the retain flag from those who are subscribed already.
 */
export class Listener extends BrokerClient {
  private constructor(
    client: MqttClient,
    private readonly topics: ControlTopics,
  ) {
    super(client, topics);
  }

  static async open(needs: BrokerNeeds, topics: ControlTopics): Promise<Listener> {
    const client = await connectToBroker(needs, {
      // The same on every replica, so that the broker never has two listeners.
      clientId: `${needs.config.HOME_ASSISTANT_TOPIC_BASE}-home-assistant-controls`,
      protocolVersion: 5,
      will: willFor(topics),
    });
    return new Listener(client, topics);
  }

  /** Takes as long as a command would now. An empty message is passed on, and never stored. */
  echo(): Promise<void> {
    return this.publish([[this.topics.echo, '']]);
  }

  /** Hears nothing until a message of its own has come back with its retain flag. */
  async listen(hear: (message: Message) => void): Promise<void> {
    const { client } = this;
    const { commands, echo, status } = this.topics;
    let isProven = false;
    const proven = new Promise<void>((resolve) => {
      client.on('message', (topic, payload, { retain }) => {
        if (topic === echo && retain && payload.length === 0) {
          isProven = true;
          resolve();
        } else if (isProven && topic !== echo && topic !== status) hear({ topic, payload, retained: retain });
      });
    });
    const timer = setTimeout(() => this.fail(`no retained message came back on ${echo}`), HANDSHAKE_MS);
    try {
      await this.untilFailure(client.subscribeAsync([commands, echo, status], { qos: 0, rap: true }));
      await this.echo();
      await this.untilFailure(proven);
    } finally {
      clearTimeout(timer);
    }
  }
}
