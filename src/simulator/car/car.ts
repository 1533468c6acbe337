import { formatTimestamp, type Micros, SECOND } from '../../domain/time.js';
import { capacityKwh, replacePack } from './battery.js';
import { plugIn, sharePower, unplug } from './charging.js';
import { type CommandResult, obey } from './commands.js';
import { depart } from './driving.js';
import { type CarOptions, createCar } from './factory.js';
import { type PlaceName, type Route, routeOfLength, routeTo } from './roads.js';
import {
  between,
  type CarSignal,
  type CarState,
  type Connectivity,
  NO_ENERGY,
  type Schedule,
  stayAwake,
  type Truth,
  type Value,
  wakeUp,
} from './state.js';
import { catchUp, nextStepAt, reportPower, step } from './step.js';
import { vehicleData } from './vehicle-data.js';

/** A car that lives by its routine. Only `advanceTo` moves its time; all else happens at the time last given. */
export class SimulatedCar {
  private readonly car: CarState;

  constructor(options: CarOptions | { saved: CarState }) {
    this.car = 'saved' in options ? structuredClone(options.saved) : createCar(options);
    // A car that an earlier release saved has kept no account.
    this.car.truth.energyWh ??= { ...NO_ENERGY };
  }

  get vin(): string {
    return this.car.vin;
  }

  get name(): string {
    return String(this.car.values.VehicleName);
  }

  get firmware(): string {
    return String(this.car.values.Version);
  }

  get signingRequired(): boolean {
    return this.car.signingRequired;
  }

  get state(): Connectivity {
    return this.car.connectivity;
  }

  get now(): Micros {
    return this.car.now;
  }

  get driving(): boolean {
    return this.car.trip !== null;
  }

  /** Null on the road and at the roadside. */
  get place(): PlaceName | null {
    return this.car.place;
  }

  get truth(): Truth {
    return structuredClone(this.car.truth);
  }

  /** The true state of charge, in percent, as of the last step. */
  get level(): number {
    return this.car.level * 100;
  }

  get pluggedIn(): boolean {
    return this.car.cable !== null;
  }

  get charging(): boolean {
    return this.car.charge !== null;
  }

  /** As `vehicle_data` lists them. */
  get chargeSchedules(): Schedule[] {
    return structuredClone(this.car.schedules?.charge ?? []);
  }

  /** A field's present value, in Tesla's units. Looking does not keep the car awake. */
  reading(field: string): Value | undefined {
    return this.car.values[field];
  }

  get capacityWh(): number {
    return capacityKwh(this.car) * 1000;
  }

  /** Lives until then, and gives what changed since the last call. How often it is called makes no difference. */
  advanceTo(now: Micros, { coarse = false }: { coarse?: boolean } = {}): CarSignal[] {
    const { car } = this;
    for (let at = nextStepAt(car, coarse); at <= now; at = nextStepAt(car, coarse)) {
      this.passTime(at);
      step(car);
    }
    this.passTime(Math.max(now, car.now));
    return car.outbox.splice(0);
  }

  /** Every current reading, as a car sends them when its stream starts. */
  snapshot(): CarSignal[] {
    const ts = formatTimestamp(this.car.now);
    return Object.entries(this.car.values).map(([field, value]) => ({ vin: this.vin, field, value, ts }));
  }

  /** Restarts the sleep timer, as a real poll does. */
  vehicleData(endpoints: readonly string[]): Record<string, Record<string, unknown>> {
    stayAwake(this.car);
    return vehicleData(this.car, endpoints);
  }

  wake(): void {
    const { car } = this;
    if (car.connectivity === 'asleep') car.wakeAt ??= car.now + Math.round(between(car, 10, 60)) * SECOND;
    else stayAwake(car);
  }

  command(name: string, params: Record<string, unknown> = {}): CommandResult {
    return this.act(() => obey(this.car, name, params));
  }

  /** Sets off now, for a distance or to a place. Does nothing while the car drives or installs an update. */
  startDrive(goal: { distanceKm: number } | { to: PlaceName }): void {
    const { car } = this;
    if (car.trip || car.connectivity === 'offline') return;
    const destination = 'to' in goal ? goal.to : null;
    const route: Route =
      'to' in goal ? routeTo(car.wayOut, goal.to) : routeOfLength(car.wayOut, goal.distanceKm * 1000);
    this.act(() => depart(car, route, destination));
  }

  /** Charges up to the limit, now or by a schedule. Does nothing unless the car is parked and unplugged. */
  plugIn(type: 'ac' | 'dc' = 'ac'): void {
    const { car } = this;
    if (!car.trip && !car.cable && car.connectivity !== 'offline') this.act(() => plugIn(car, type));
  }

  unplug(): void {
    this.act(() => unplug(this.car));
  }

  /** Starts Powershare, or ends it with 0. Does nothing while the car drives, charges or installs an update. */
  sharePower(kw: number): void {
    const { car } = this;
    if (car.trip || car.charge || car.connectivity === 'offline') return;
    this.act(() => {
      wakeUp(car);
      sharePower(car, kw);
    });
  }

  /** `kwh` is the new pack's capacity before any fading. */
  replacePack(kwh: number): void {
    this.act(() => replacePack(this.car, kwh));
  }

  /** JSON from which `new SimulatedCar({ saved })` carries on. */
  save(): CarState {
    return structuredClone(this.car);
  }

  private act<T>(action: () => T): T {
    catchUp(this.car);
    const result = action();
    stayAwake(this.car);
    reportPower(this.car);
    return result;
  }

  private passTime(until: Micros): void {
    const { car } = this;
    if (car.connectivity === 'asleep') car.truth.asleepMicros += until - car.now;
    car.now = until;
  }
}
