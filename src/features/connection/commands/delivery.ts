import { MINUTE, type Micros } from '../../../domain/time.js';
import { firmwareObjection } from '../../../tesla/commands/index.js';
import { memberOf } from '../../../tesla/index.js';
import { carBusy, wrongFirmware } from './errors.js';
import type { Outcome } from './history.js';
import type { Order } from './order.js';
import { explained, failure, outcomeOf } from './outcome.js';
import { sendAsRest } from './rest.js';
import { type Route, Routes } from './route.js';
import type { Signer, SignerNeeds } from './signer.js';
import { Turns } from './turns.js';

export type DeliveryNeeds = SignerNeeds;

/** Nobody expects a car to unlock long after they asked. */
const LONGEST_WAIT: Micros = MINUTE;
const ALREADY_OPEN = { result: false, reason: 'already open' };

/** Takes commands to cars. */
export class Delivery {
  private readonly routes: Routes;
  private readonly turns = new Turns();
  private signer: Promise<Signer> | undefined;

  constructor(private readonly needs: DeliveryNeeds) {
    this.routes = new Routes(needs);
  }

  /** Never throws, and sends again only what certainly did not run. */
  async deliver(order: Order): Promise<Outcome> {
    const { tesla } = this.needs;
    const { vehicleId, actorId, wake } = order;
    if (order.spec.upstream === 'wake_up') return sendAsRest(this.needs, order, 'plain');
    const wakeUp = (): Promise<unknown> => tesla.wake(vehicleId, { wait: true, actorId });
    try {
      await this.checkFirmware(order);
      // Asking for the state is free, while a wake costs as much as twenty commands.
      const woken = wake && (await tesla.vehicleState(vehicleId, { actorId })) !== 'online';
      if (woken) await wakeUp();
      let outcome = await this.attempt(order);
      // A car can be listed as online and still be asleep.
      if (wake && !woken && outcome.error?.code === 'VEHICLE_ASLEEP') {
        await wakeUp();
        outcome = await this.attempt(order);
      }
      return outcome.error?.details.reason === 'could_not_wake_buses' ? this.attempt(order) : outcome;
    } catch (thrown) {
      return failure('failed', explained(this.needs, thrown));
    }
  }

  private async checkFirmware({ spec, vehicleId }: Order): Promise<void> {
    if (spec.schedules !== 'current') return;
    const objection = async (fresh: boolean): Promise<string | null> =>
      firmwareObjection(spec, (await this.needs.tesla.fleetStatus(vehicleId, { fresh })).firmware);
    // The cached release may predate an update.
    const reason = (await objection(false)) && (await objection(true));
    if (reason) throw wrongFirmware(reason);
  }

  /** A car takes one command at a time, with its counters in order. */
  private attempt(order: Order): Promise<Outcome> {
    const { clock } = this.needs;
    const deadline = clock.now() + LONGEST_WAIT;
    return this.turns
      .take(order.vin, async () => {
        if (clock.now() > deadline) throw carBusy();
        return (await this.isOpenAlready(order))
          ? outcomeOf(order, ALREADY_OPEN)
          : this.sendTheRightWay(order);
      })
      .catch((thrown: unknown) => failure('failed', explained(this.needs, thrown)));
  }

  /** Asks the car itself: what was last streamed or polled may predate the previous command. */
  private async isOpenAlready({ spec, vehicleId, actorId }: Order): Promise<boolean> {
    if (!spec.unlessOpen) return false;
    const data = await this.needs.tesla.vehicleData(vehicleId, { actorId, sections: ['vehicle_state'] });
    return Number(memberOf(data.vehicle_state, spec.unlessOpen)) > 0;
  }

  private async sendTheRightWay(order: Order): Promise<Outcome> {
    const route = await this.routes.choose(order);
    const outcome = await this.send(order, route);
    if (!this.routes.learn(order, outcome)) return outcome;
    const other = await this.routes.choose(order);
    return other === route ? outcome : this.send(order, other);
  }

  private async send(order: Order, route: Route): Promise<Outcome> {
    if (route !== 'signed') return sendAsRest(this.needs, order, route);
    this.signer ??= import('./signer.js').then(({ Signer }) => new Signer(this.needs));
    const signer = await this.signer;
    return signer.send(order).catch((thrown: unknown) => failure('failed', explained(this.needs, thrown)));
  }
}
