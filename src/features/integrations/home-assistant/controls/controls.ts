import { messageOf } from '../../../../domain/errors.js';
import { type Micros, SECOND } from '../../../../domain/time.js';
import type { Needs } from '../../needs.js';
import { type BrokerCheck, OBJECTIONS } from './broker-check.js';
import { isKnob, KNOBS, type Knob } from './catalogue.js';
import { Commander, type CommanderNeeds, NO_UNLOCKING } from './commander.js';
import { type Consent, readConsent } from './consent.js';
import { Listener, type Message } from './listener.js';
import type { ControlTopics } from './topics.js';

/** After so long without an echo, the process, the network or the broker was held up, and what waits there is old. */
const AWAY_AFTER: Micros = 15 * SECOND;
const ECHO_EVERY: Micros = 5 * SECOND;
/** An attempt can hold up the sensors for seconds. */
const RETRY_AFTER: Micros = 30 * SECOND;
const LOGGED_BYTES = 50;

export type ControlsNeeds = CommanderNeeds & Needs<'mqtt' | 'directory'>;

/** Listens for commands while an admin consents and the broker has a login, for the life of one publisher. */
export class Controls {
  private consent: Consent | null = null;
  private listener: Listener | null = null;
  private readonly commanders = new Map<number, Commander>();
  private cars: ReadonlySet<number> = new Set();
  /** When the last echo that the broker took was sent. */
  private echoedAt: Micros = -Infinity;
  private retryAt: Micros = -Infinity;
  private problem: string | null = null;

  constructor(
    private readonly needs: ControlsNeeds,
    private readonly broker: BrokerCheck,
    readonly topics: ControlTopics,
  ) {}

  /** Starts or stops listening. Gives the cars that are to have controls, and for each whether it may be opened. */
  async pass(vehicleIds: Iterable<number>): Promise<Map<number, boolean>> {
    const { config, db } = this.needs;
    if (this.wasAway) await this.close();
    this.cars = new Set(vehicleIds);
    const consent = config.HOME_ASSISTANT_ENABLED ? await readConsent(db) : null;
    const verdict = consent && (await this.broker.recent());
    this.consent = consent;
    if (verdict === 'guarded') await this.listen();
    else {
      await this.close();
      this.note(verdict && OBJECTIONS[verdict]);
    }
    // Home Assistant forgets an entity that is removed, so a check that got no answer removes none.
    return consent && (verdict === 'guarded' || verdict === 'unreachable') ? this.offers(consent) : new Map();
  }

  hurry(): void {
    for (const commander of this.commanders.values()) commander.stop();
    this.cars = new Set();
    this.listener?.hurry();
  }

  async close(): Promise<void> {
    const { listener } = this;
    this.listener = null;
    for (const commander of this.commanders.values()) commander.stop();
    this.commanders.clear();
    await listener?.close();
  }

  private get wasAway(): boolean {
    return this.needs.clock.now() - this.echoedAt > AWAY_AFTER;
  }

  private async offers({ user_id, unlocking }: Consent): Promise<Map<number, boolean>> {
    const { directory } = this.needs;
    const offers = new Map<number, boolean>();
    const caller = await directory.callerFor(user_id);
    for (const id of this.cars)
      if (caller && (await directory.may(caller, id, 'driver'))) offers.set(id, unlocking);
    return offers;
  }

  /** Never throws, since the sensors work without it. */
  private async listen(): Promise<void> {
    const { clock } = this.needs;
    const now = clock.now();
    if (now < this.retryAt) return;
    const isNew = this.listener === null;
    try {
      const listener = this.listener ?? (await Listener.open(this.needs, this.topics));
      this.listener = listener;
      if (isNew) await listener.listen((message) => this.listener === listener && this.hear(message));
      if (now - this.echoedAt >= ECHO_EVERY) {
        await listener.echo();
        this.echoedAt = now;
      }
      await listener.stayOnline();
      this.note(null);
    } catch (error) {
      await this.close();
      if (isNew) this.retryAt = clock.now() + RETRY_AFTER;
      this.note(messageOf(error));
    }
  }

  private hear(message: Message): void {
    const { topic, payload, retained } = message;
    // This is how a retained message is removed.
    if (retained && payload.length === 0) return;
    const why = this.accept(message);
    if (!why) return;
    const excerpt = payload.toString('utf8', 0, LOGGED_BYTES);
    this.needs.log.warn({ topic, payload: excerpt }, `Refused a command from Home Assistant: ${why}`);
  }

  /** Gives the reason if it does not. Whether the user may command the car is for the gate to say. */
  private accept({ topic, payload, retained }: Message): string | null {
    const [car = '', , name = ''] = topic.split('/').slice(-4);
    const id = Number(car);
    if (retained) return 'It is retained. Publish it without the retain flag.';
    if (this.wasAway) return 'It came while Voltrail was held up.';
    if (`${id}` !== car || !this.cars.has(id)) return 'There is no such car.';
    if (!isKnob(name)) return 'There is no such control.';
    const knob: Knob = KNOBS[name];
    const wish = knob.wish(payload.toString());
    if (!wish) return `Expected ${knob.expects}.`;
    // Here too, or it would take the place of a waiting order to lock.
    if (wish.opens && !this.consent?.unlocking) return NO_UNLOCKING;
    const commander = this.commanders.get(id) ?? new Commander(this.needs, this.broker, id);
    this.commanders.set(id, commander);
    commander.take({ ...wish, knob: name, slider: knob.slider === true });
    return null;
  }

  private note(problem: string | null): void {
    if (problem && problem !== this.problem)
      this.needs.log.warn(`Home Assistant's controls are off. ${problem}`);
    this.problem = problem;
  }
}
