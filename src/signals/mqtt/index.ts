import type { Platform } from '../../platform/platform.js';
import type { Intake } from '../intake.js';
import { MqttBatcher } from './batcher.js';
import { deadLetterQueue } from './dead-letter-queue.js';
import type { MqttLink } from './link.js';

/**
 * Fewer, larger commits leave more time for everything else. Only behind another broker: the embedded one's
 * publishers wait for each commit themselves, and may send a single message at a time.
 */
const COMMIT_SPACING_MS = 10;

/**
 * Feeds the telemetry stream into the log. A message is acknowledged only after its commit.
 * Only the server starts it: other processes have no broker.
 */
export class Mqtt implements Omit<MqttLink, 'listen'> {
  private started: { link: MqttLink; batcher: MqttBatcher } | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly intake: Intake,
  ) {}

  async start(): Promise<this> {
    const { platform, intake } = this;
    const { MQTT_URL } = platform.config;
    // A persistent session delivers its backlog while the link is still starting.
    const announce = deadLetterQueue(platform, async (topic, body) => (await link).publish(topic, body));
    const batcher = new MqttBatcher(platform, intake, announce, MQTT_URL ? COMMIT_SPACING_MS : 0);
    const link: Promise<MqttLink> = MQTT_URL
      ? import('./external/index.js').then(({ joinBroker }) => joinBroker(platform, batcher, MQTT_URL))
      : import('./embedded/index.js').then(({ startBroker }) => startBroker(platform, batcher));
    this.started = { link: await link, batcher };
    return this;
  }

  get url(): string {
    return this.link.url;
  }

  /**
   * For values that matter only now, on a topic under the base with one `+`. `hear` gets the level that stands
   * there. One replica hears each message, and none hears what was published before it listened.
   */
  listen(pattern: `${string}/+/${string}`, hear: (level: string, payload: Buffer) => void): Promise<void> {
    const base = this.platform.config.FLEET_TELEMETRY_TOPIC_BASE;
    const [before = '', after = ''] = `${base}/${pattern}`.split('+');
    return this.link.listen(`${base}/${pattern}`, (topic, payload) => {
      if (topic.startsWith(before) && topic.endsWith(after))
        hear(topic.slice(before.length, -after.length), payload);
    });
  }

  publish: MqttLink['publish'] = async (topic, payload, options) =>
    this.link.publish(topic, payload, options);
  check = async (): Promise<void> => this.link.check().then(() => this.started?.batcher.check());
  stop = async (): Promise<void> => this.link.stop();

  private get link(): MqttLink {
    if (!this.started) throw new Error('This process has no broker.');
    return this.started.link;
  }
}
