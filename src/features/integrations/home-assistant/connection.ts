import type { MqttClient } from 'mqtt';
import { BrokerClient, type BrokerNeeds, connectToBroker, externalBroker, willFor } from './broker.js';
import type { Topics } from './topics.js';

/** The publisher's client, apart from ingest's. */
export class Connection extends BrokerClient {
  /** The vehicles that have retained messages on the broker. */
  readonly marked = new Set<number>();
  /** Those of them that have controls there. */
  readonly controlled = new Set<number>();
  /** The ids that have them under TeslaMate's topics. */
  readonly markedTeslaMate = new Set<number>();

  private constructor(
    client: MqttClient,
    private readonly topics: Topics,
  ) {
    super(client, topics);
    client.on('message', (topic, _payload, { retain }) => {
      const id = Number(topic.split('/').at(-2));
      if (!retain || topic === topics.status || !Number.isInteger(id)) return;
      if (topic === topics.teslaMateMarker(id)) this.markedTeslaMate.add(id);
      else (topic === topics.own(id, 'controls') ? this.controlled : this.marked).add(id);
    });
  }

  static async open(needs: BrokerNeeds, topics: Topics): Promise<Connection> {
    const client = await connectToBroker(needs, {
      // The same on every replica, so that a successor takes over a dead one's connection.
      clientId: `${topics.base}-home-assistant`,
      // The embedded broker dies with Voltrail, and Home Assistant then marks its entities unavailable.
      ...(externalBroker(needs) && { will: willFor(topics) }),
    });
    return new Connection(client, topics);
  }

  async subscribe(): Promise<void> {
    await this.untilFailure(this.client.subscribeAsync([...this.topics.markers, this.topics.status]));
  }
}
