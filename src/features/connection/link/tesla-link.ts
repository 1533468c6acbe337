import { z } from 'zod';
import { isObject } from '../../../domain/signals/index.js';
import { HOUR, MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import { restored } from '../../../platform/bus/index.js';
import { memberOf, responseOf, type TeslaReply, teslaFailed, vehicleAsleep } from '../../../tesla/index.js';
import { type ClientNeeds, TeslaClient } from './client.js';
import { type LinkStatus, ListedState, ListedVehicle, optionalText } from './schema.js';
import { statusOf } from './status.js';
import type { CallOptions, TeslaRequest } from './transport.js';

const SECTIONS = [
  'charge_state',
  'climate_state',
  'drive_state',
  'location_data',
  'vehicle_state',
  'vehicle_config',
  'gui_settings',
];
const MAX_PAGES = 1000;
const VINS_PER_CALL = 100;
const WAKE_PATIENCE: Micros = 90 * SECOND;
const WAKE_CHECK: Micros = 3 * SECOND;

const Vins = z.array(z.unknown()).catch([]);

const stateIn = (response: unknown): ListedVehicle['state'] => ListedState.parse(memberOf(response, 'state'));

type Car = { vehicleId: number; vin: string };

export interface FleetStatus {
  keyPaired: boolean | null;
  signingRequired: boolean | null;
  firmware: string | null;
}

/** What the modules ask of Tesla about accounts and cars. */
export class TeslaLink extends TeslaClient {
  private readonly fleetStatuses = new Map<number, { status: FleetStatus; goodUntil: Micros }>();

  constructor(needs: ClientNeeds) {
    super(needs);
    needs.bus.subscribe(restored, () => this.fleetStatuses.clear());
  }

  async status(userId: number): Promise<LinkStatus> {
    const link = await this.links.find(userId);
    return statusOf(this.needs, link, this.links.baseUrlOf(link));
  }

  /** Every car of the account, with its state. It wakes none. */
  async listVehicles(userId: number): Promise<ListedVehicle[]> {
    const byVin = new Map<string, ListedVehicle>();
    for (let page = 1; page <= MAX_PAGES; page++) {
      const reply = await this.forUser(userId, {
        method: 'GET',
        path: `/vehicles?page=${page}&per_page=100`,
      });
      const entries = responseOf(reply);
      if (!Array.isArray(entries)) throw teslaFailed("Tesla's answer is not a list of vehicles.");
      for (const entry of entries) {
        const { data } = ListedVehicle.safeParse(entry);
        if (data) byVin.set(data.vin, data);
      }
      const pagination = memberOf(reply.body, 'pagination');
      const more =
        Number(memberOf(pagination, 'next')) > page || Number(memberOf(pagination, 'pages')) > page;
      if (!more || entries.length === 0) return [...byVin.values()];
    }
    throw teslaFailed(`Tesla's list of vehicles did not end within ${MAX_PAGES} pages.`);
  }

  /** Free, and it neither wakes the car nor keeps it awake. */
  async vehicleState(vehicleId: number, options: CallOptions = {}): Promise<ListedVehicle['state']> {
    return stateIn(await this.ask(vehicleId, { ...options, method: 'GET', path: '' }));
  }

  /** Billed even when the car sleeps, and it restarts an awake car's sleep timer. */
  async vehicleData(
    vehicleId: number,
    { sections = SECTIONS, ...options }: CallOptions & { sections?: string[] } = {},
  ): Promise<Record<string, unknown>> {
    const path = `/vehicle_data?endpoints=${sections.join('%3B')}`;
    const data = await this.ask(vehicleId, { ...options, method: 'GET', path, billing: 'data' });
    if (!isObject(data)) throw teslaFailed("Tesla's answer is not vehicle data.");
    return data;
  }

  /** Sends one wake. With `wait` it returns once the car is online, or throws VEHICLE_ASLEEP. */
  async wake(vehicleId: number, { wait, actorId }: CallOptions & { wait: boolean }): Promise<void> {
    const { clock } = this.needs;
    let state = stateIn(
      await this.ask(vehicleId, { method: 'POST', path: '/wake_up', billing: 'wake', actorId }),
    );
    const deadline = clock.now() + WAKE_PATIENCE;
    while (wait && state !== 'online') {
      if (clock.now() >= deadline)
        throw vehicleAsleep(`The vehicle did not wake within ${WAKE_PATIENCE / SECOND} s.`);
      await clock.sleep(WAKE_CHECK);
      state = await this.vehicleState(vehicleId, { actorId });
    }
  }

  /** Whether the key is paired and commands must be signed. What Tesla does not tell is null. */
  async fleetStatus(vehicleId: number, { fresh = false } = {}): Promise<FleetStatus> {
    const known = this.fleetStatuses.get(vehicleId);
    if (known && !fresh && this.needs.clock.now() < known.goodUntil) return known.status;
    const car = await this.linkOf(vehicleId);
    return this.statusIn(await this.askFleetStatus(car.userId, vehicleId, [car]), car);
  }

  /** The same for several cars of one account, by vehicle, and always fresh. */
  async fleetStatusOfAll(userId: number, cars: Car[]): Promise<Map<number, FleetStatus>> {
    const statuses = new Map<number, FleetStatus>();
    for (let from = 0; from < cars.length; from += VINS_PER_CALL) {
      const some = cars.slice(from, from + VINS_PER_CALL);
      const reply = await this.askFleetStatus(userId, null, some);
      for (const car of some) statuses.set(car.vehicleId, this.statusIn(reply, car));
    }
    return statuses;
  }

  private askFleetStatus(userId: number, vehicleId: number | null, cars: Car[]): Promise<TeslaReply> {
    const body = { vins: cars.map(({ vin }) => vin) };
    const path = '/vehicles/fleet_status';
    return this.asUser(userId, vehicleId, { method: 'POST', path, body, loggedBody: body });
  }

  private statusIn(reply: TeslaReply, { vehicleId, vin }: Car): FleetStatus {
    const response = memberOf(reply.body, 'response');
    const lists = (name: string): boolean => Vins.parse(memberOf(response, name)).includes(vin);
    const info = memberOf(memberOf(response, 'vehicle_info'), vin);
    const signing = memberOf(info, 'vehicle_command_protocol_required');
    const status: FleetStatus = {
      keyPaired: lists('key_paired_vins') || (lists('unpaired_vins') ? false : null),
      signingRequired: typeof signing === 'boolean' ? signing : null,
      firmware: optionalText.parse(memberOf(info, 'firmware_version')),
    };
    // An unpaired car is usually about to be paired.
    const goodUntil = this.needs.clock.now() + (status.keyPaired ? HOUR : MINUTE);
    if (reply.status === 200) this.fleetStatuses.set(vehicleId, { status, goodUntil });
    return status;
  }

  /** The `response` to a request whose path is under the vehicle's own. */
  private async ask(vehicleId: number, request: TeslaRequest): Promise<unknown> {
    const { vin, userId } = await this.linkOf(vehicleId);
    const path = `/vehicles/${vin}${request.path}`;
    return responseOf(await this.asUser(userId, vehicleId, { ...request, path }));
  }
}
