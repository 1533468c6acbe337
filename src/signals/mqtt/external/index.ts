import { messageOf, OperatorError } from '../../../domain/errors.js';
import { SECOND } from '../../../domain/time.js';
import { withoutCredentials } from '../../../platform/config/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { MqttBatcher } from '../batcher.js';
import type { Hear, MqttLink } from '../link.js';
import { telemetryFilters } from '../message-reader.js';
import { AdoptedSession } from './adopted-session.js';
import { watchDrops } from './drop-watch.js';
import { listenAt } from './listener.js';
import { Session } from './session.js';
import { groupOf, Slots } from './slots.js';

const UPKEEP_INTERVAL = SECOND;
/** Few, so that a replica which starts meanwhile still gets a low slot. */
const GUESSES_AT_ONCE = 8;

/** Joins this install's shared subscription at the broker of MQTT_URL. */
export async function joinBroker(platform: Platform, batcher: MqttBatcher, url: string): Promise<MqttLink> {
  const slots = new Slots(platform);
  const link = new ExternalLink(platform, batcher, slots, url, await slots.takeLowest());
  await link.start();
  return link;
}

/** This replica's own session, and those that it drains for replicas that are gone. */
class ExternalLink implements MqttLink {
  readonly url: string;
  // A real private field, so that logging the link cannot show the password.
  readonly #urlWithCredentials: string;
  private session: Session;
  private readonly adopted = new Map<string, AdoptedSession>();
  /** Those of the adopted slots that were only guessed. */
  private readonly guesses = new Set<string>();
  private readonly stopping = new AbortController();
  private upkeep: Promise<void> | undefined;
  /** Each ends a connection that is apart from the sessions. */
  private readonly hangUps: (() => void)[] = [];
  private stopped: Promise<void> | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly batcher: MqttBatcher,
    private readonly slots: Slots,
    url: string,
    private clientId: string,
  ) {
    this.url = withoutCredentials(url);
    this.#urlWithCredentials = url;
    this.session = this.subscribe();
  }

  async start(): Promise<void> {
    try {
      await this.session.opened;
    } catch (error) {
      await this.stop();
      throw new OperatorError(
        `Cannot use the MQTT broker at ${this.url}: ${messageOf(error)}. ` +
          'Start it, or check MQTT_URL, MQTT_USERNAME and MQTT_PASSWORD.',
      );
    }
    this.upkeep = this.keepSlots();
    this.hangUps.push(watchDrops(this.platform, this.#urlWithCredentials));
  }

  publish(topic: string, payload: string | Buffer, options?: { retain?: boolean }): Promise<void> {
    return this.session.publish(topic, payload, options?.retain);
  }

  async listen(filter: string, hear: Hear): Promise<void> {
    this.hangUps.push(await listenAt(this.platform, this.#urlWithCredentials, filter, hear));
  }

  async check(): Promise<void> {
    const { fault } = this.session;
    if (fault !== null) throw new Error(`The MQTT broker at ${this.url} is away: ${fault}`);
  }

  stop(): Promise<void> {
    this.stopped ??= this.leave();
    return this.stopped;
  }

  private async leave(): Promise<void> {
    for (const hangUp of this.hangUps) hangUp();
    await this.batcher.stop();
    this.stopping.abort();
    await this.upkeep;
    const sessions = new Map<string, Session>(this.adopted).set(this.clientId, this.session);
    await Promise.all(
      [...sessions].map(async ([clientId, session]) => {
        await session.close();
        await this.slots.abandon(clientId).catch((error) => {
          this.platform.log.debug({ clientId }, `The MQTT slot is left to expire: ${messageOf(error)}`);
        });
      }),
    );
  }

  private filtersOf(clientId: string): string[] {
    return telemetryFilters(this.platform.config.FLEET_TELEMETRY_TOPIC_BASE).map(
      (filter) => `$share/${groupOf(clientId)}/${filter}`,
    );
  }

  private subscribe(): Session {
    const { clientId } = this;
    return new Session(this.platform, this.batcher, {
      url: this.#urlWithCredentials,
      clientId,
      prepare: async (client) => {
        await client.subscribeAsync(this.filtersOf(clientId), { qos: 1 });
        this.platform.log.info({ clientId }, 'MQTT broker connected');
      },
    });
  }

  private async keepSlots(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        await this.renewOwn();
        await this.tendAdopted();
        // With nobody left in the shared subscription, the broker would drop the stream.
        if (this.session.fault === null) await this.adoptAbandoned();
      } catch (error) {
        this.platform.log.debug(`Cannot renew the MQTT slots: ${messageOf(error)}`);
      }
      await this.platform.clock.sleep(UPKEEP_INTERVAL, signal);
    }
  }

  private async renewOwn(): Promise<void> {
    if (await this.slots.hold(this.clientId)) return;
    const lost = this.session;
    this.clientId = await this.slots.takeLowest(this.adopted);
    this.platform.log.warn(
      { clientId: this.clientId },
      'Another replica took over the MQTT session; changing slot',
    );
    this.session = this.subscribe();
    await lost.close();
  }

  private async tendAdopted(): Promise<void> {
    for (const [clientId, session] of this.adopted) {
      if (!(await this.slots.hold(clientId))) {
        this.adopted.delete(clientId);
        this.guesses.delete(clientId);
        await session.close();
      } else if (session.poll()) {
        this.adopted.delete(clientId);
        const neverUsed = this.guesses.delete(clientId) && !session.existed;
        await session.discard();
        await (neverUsed ? this.slots.forget(clientId) : this.slots.markDrained(clientId));
        if (session.existed)
          this.platform.log.info({ clientId }, 'Drained the MQTT session of a replica that is gone');
      }
    }
  }

  private async adoptAbandoned(): Promise<void> {
    for (const { clientId, guessed } of await this.slots.abandoned()) {
      if (clientId === this.clientId || this.adopted.has(clientId)) continue;
      if (guessed && this.guesses.size >= GUESSES_AT_ONCE) continue;
      if (!(await this.slots.hold(clientId))) continue;
      if (guessed) this.guesses.add(clientId);
      const options = { url: this.#urlWithCredentials, clientId, filters: this.filtersOf(clientId) };
      this.adopted.set(clientId, new AdoptedSession(this.platform, this.batcher, options));
    }
  }
}
