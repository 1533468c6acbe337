import { messageOf } from '../../../../domain/errors.js';
import { type Micros, SECOND } from '../../../../domain/time.js';
import { type Context, router } from '../../../../platform/procedure/index.js';
import { listProcedures, type ProcedureInfo } from '../../../../platform/procedure/list.js';
import type { Needs } from '../../needs.js';
import { type BrokerCheck, OBJECTIONS } from './broker-check.js';
import { KNOBS, type KnobName, type Wish } from './catalogue.js';
import { readConsent } from './consent.js';
import { type Outlet, type Paced, Pacer } from './pacer.js';

/** A sender that missed its acknowledgement publishes again, and the broker passes that on as new. */
const REPEAT_WITHIN: Micros = 30 * SECOND;

export const NO_UNLOCKING = 'Unlocking and opening are not allowed. An admin can allow them in Settings.';

export type CommanderNeeds = Needs<'config' | 'clock' | 'log' | 'db' | 'live' | 'gate' | 'offers' | 'poller'>;

export interface Order extends Paced, Wish {
  knob: KnobName;
}

/** Carries out one car's orders, as calls of the API by the user that the consent names. */
export class Commander implements Outlet<Order> {
  private readonly pacer: Pacer<Order>;
  private readonly done = new Map<KnobName, { state: string; doneAt: Micros }>();
  /** Who has changed something since the car was last asked for its data. */
  private actorId: number | null = null;
  private isStopped = false;
  private procedure: ProcedureInfo | undefined;

  constructor(
    private readonly needs: CommanderNeeds,
    private readonly broker: BrokerCheck,
    private readonly vehicleId: number,
  ) {
    this.pacer = new Pacer(needs.clock, this);
  }

  take(order: Order): void {
    this.pacer.add(order);
  }

  stop(): void {
    this.isStopped = true;
    this.pacer.clear();
  }

  async send(order: Order): Promise<void> {
    const { clock } = this.needs;
    if (this.isRepeat(order)) return;
    this.done.delete(order.knob);
    try {
      // Both are asked anew, since either may have changed within the last second.
      const objection = OBJECTIONS[await this.broker.now()];
      const consent = await readConsent(this.needs.db);
      if (objection) return this.report(order, objection);
      if (!consent || this.isStopped) return this.report(order, 'Controls are off.');
      if (order.opens && !consent.unlocking) return this.report(order, NO_UNLOCKING);
      await this.call(consent.user_id, order);
      this.done.set(order.knob, { state: order.state, doneAt: clock.now() });
      this.actorId = consent.user_id;
    } catch (error) {
      this.report(order, messageOf(error));
    }
  }

  expired(order: Order): void {
    this.report(order, 'It waited over a minute for earlier commands.');
  }

  rested(): void {
    const { actorId } = this;
    this.actorId = null;
    if (actorId === null || this.isStopped) return;
    this.refresh(actorId).catch((err: unknown) =>
      this.needs.log.debug({ err, vehicleId: this.vehicleId }, "Could not read a command's effect"),
    );
  }

  /** It is none if the car has since said that somebody undid the first. */
  private isRepeat({ knob, state }: Order): boolean {
    const last = this.done.get(knob);
    if (last?.state !== state || this.needs.clock.now() - last.doneAt > REPEAT_WITHIN) return false;
    const signals = this.needs.live.peek(this.vehicleId);
    const reportedAt = signals.get(KNOBS[knob].field)?.ts ?? -Infinity;
    return reportedAt <= last.doneAt || KNOBS[knob].state(signals) === state;
  }

  private async call(userId: number, { command, params }: Order): Promise<void> {
    const { gate, config, log, offers } = this.needs;
    this.procedure ??= listProcedures(router({ commands: offers.routers.commands ?? {} })).find(
      ({ path }) => path === 'commands.send',
    );
    if (!this.procedure) throw new Error('No procedure sends commands.');
    const request: Context['request'] = {
      transport: 'home_assistant',
      actsAs: userId,
      remoteAddress: 'Home Assistant',
      headers: {},
      rawHeaders: [],
    };
    await this.procedure.call(
      { gate, config, log, request },
      { vehicle_id: this.vehicleId, command, params, wake: true },
    );
  }

  /** A car that streams reports by itself. The next poll of another may be an hour away. */
  private async refresh(actorId: number): Promise<void> {
    const { poller } = this.needs;
    const [car] = (await poller.status([this.vehicleId])).vehicles;
    if (car && car.mode !== 'paused' && car.last_streamed_at === null)
      await poller.pollNow(this.vehicleId, actorId);
  }

  private report({ command }: Order, why: string): void {
    this.needs.log.warn(
      { vehicleId: this.vehicleId, command },
      `A command from Home Assistant failed: ${why}`,
    );
  }
}
