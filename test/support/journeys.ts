import fc from 'fast-check';
import type { Sample, SignalValue } from '../../src/domain/signals/types.js';
import { type Micros, SECOND, toMicros } from '../../src/domain/time.js';

interface Span {
  started_at: Micros;
  ended_at: Micros;
}

/** What a journey's history must be, by construction. Each list is oldest first. */
export interface Truth {
  drives: (Span & { distance_m: number; energy_used_wh: number })[];
  charges: (Span & { energy_added_wh: number; charger_type: 'ac' | 'dc' })[];
  gaps: { distance_m: number }[];
  /** The last odometer reading less the first. */
  odometer_m: number;
}

export interface Journey {
  /** In SI units, sorted by time, with at most one sample per field and time. The car ends parked. */
  samples: Sample[];
  truth: Truth;
}

const between = (min: number, max: number) => fc.integer({ min, max });

const leg = fc.record({
  readings: between(1, 5),
  speedMps: between(3, 38),
  /** What interrupts the drive before this leg. */
  after: fc.constantFrom('nothing', 'red light', 'short stop', 'tunnel'),
});

const episode = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constant('drive' as const),
      legs: fc.array(leg, { minLength: 1, maxLength: 4 }),
      gearMissed: fc.boolean(),
      unseenStartM: fc.oneof(fc.constant(0), between(100, 19_000)),
      ending: fc.constantFrom('P', 'late odometer', 'null gear', 'lost'),
      lostM: between(500, 30_000),
    }),
  },
  fc.record({
    type: fc.constant('charge' as const),
    charger: fc.constantFrom('ac' as const, 'dc' as const),
    readings: between(2, 8),
    declared: fc.boolean(),
    lateReset: fc.boolean(),
    quiet: fc.boolean(),
  }),
  fc.record({ type: fc.constant('unseen drive' as const), metres: between(100, 60_000) }),
  fc.record({ type: fc.constant('sleep' as const), seconds: between(60, 30_000) }),
);

type Episode = typeof episode extends fc.Arbitrary<infer E> ? E : never;

const CAPACITY_WH = 100_000;
const WH_PER_M = 0.03;
const METRES_PER_DEGREE = 111_195;
const FIRST_ODOMETER_M = 12_000_000;

class ScriptedCar {
  readonly samples: Sample[] = [];
  readonly truth: Truth = { drives: [], charges: [], gaps: [], odometer_m: 0 };
  private now = toMicros('2025-03-01T08:00:00Z');
  private energyWh = 50_000;

  constructor() {
    this.say(0, { ...this.gauges(), Gear: 'P', VehicleSpeed: 0, DCChargingEnergyIn: 0 });
  }

  live(episode: Episode) {
    this.now += 200 * SECOND;
    if (episode.type === 'drive') this.drive(episode);
    else if (episode.type === 'charge') this.charge(episode);
    else if (episode.type === 'unseen drive') this.reappear(episode.metres);
    else {
      this.say(0, { Connectivity: 'asleep' });
      this.say(episode.seconds, { Connectivity: 'online', Gear: null });
    }
  }

  private say(afterSeconds: number, values: Record<string, SignalValue>) {
    this.now += afterSeconds * SECOND;
    for (const [field, value] of Object.entries(values)) this.samples.push({ field, value, ts: this.now });
  }

  private gauges() {
    return {
      Odometer: FIRST_ODOMETER_M + this.truth.odometer_m,
      Location: { latitude: 40 + this.truth.odometer_m / METRES_PER_DEGREE, longitude: 9 },
      EnergyRemaining: this.energyWh,
      Soc: (this.energyWh * 100) / CAPACITY_WH,
    };
  }

  private roll(metres: number) {
    this.truth.odometer_m += metres;
    this.energyWh -= metres * WH_PER_M;
  }

  private reappear(metres: number) {
    this.roll(metres);
    this.say(3600, { ...this.gauges(), Gear: 'P', VehicleSpeed: 0 });
    this.truth.gaps.push({ distance_m: metres });
  }

  private drive(plan: Extract<Episode, { type: 'drive' }>) {
    const fromM = this.truth.odometer_m;
    this.roll(plan.unseenStartM);
    this.say(1200, { ...this.gauges(), VehicleSpeed: 2, ...(plan.gearMissed ? {} : { Gear: 'D' }) });
    const started_at = this.now;
    for (const { readings, speedMps, after } of plan.legs) {
      if (after === 'red light') {
        this.say(2, { VehicleSpeed: 0 });
        this.say(120, { VehicleSpeed: speedMps });
      } else if (after === 'short stop') {
        this.say(2, { VehicleSpeed: 0, Gear: 'P' });
        this.say(20, { Gear: 'D' });
      } else if (after === 'tunnel') {
        this.roll(speedMps * 400);
        this.now += 800 * SECOND;
      }
      for (let i = 0; i < readings; i++) {
        this.roll(speedMps * 20);
        this.say(20, { ...this.gauges(), VehicleSpeed: speedMps });
      }
    }
    if (plan.ending === 'late odometer') this.roll(40);
    if (plan.ending !== 'lost')
      this.say(10, { VehicleSpeed: 0, Gear: plan.ending === 'null gear' ? null : 'P' });
    const distance_m = this.truth.odometer_m - fromM;
    this.truth.drives.push({
      started_at,
      ended_at: this.now,
      distance_m,
      energy_used_wh: distance_m * WH_PER_M,
    });
    if (plan.ending === 'late odometer') this.say(45, this.gauges());
    if (plan.ending === 'lost') this.reappear(plan.lostM);
  }

  private charge({ charger, readings, declared, lateReset, quiet }: Extract<Episode, { type: 'charge' }>) {
    const field = charger === 'ac' ? 'ACChargingPower' : 'DCChargingPower';
    const powerW = charger === 'ac' ? 3600 : 36_000;
    const state = (value: string): Record<string, string> => (declared ? { DetailedChargeState: value } : {});
    this.say(0, { FastChargerPresent: charger === 'dc', ...(lateReset ? {} : { DCChargingEnergyIn: 0 }) });
    this.say(5, { ...state('Charging'), [field]: powerW, PackCurrent: powerW / 400 });
    const started_at = this.now;
    if (lateReset) this.say(5, { DCChargingEnergyIn: 0 });
    let addedWh = 0;
    const flow = (seconds: number) => {
      addedWh += (powerW * seconds) / 3600;
      this.energyWh += (powerW * seconds) / 3600;
      return { ...this.gauges(), DCChargingEnergyIn: addedWh };
    };
    for (let i = 0; i < readings; i++) {
      const seconds = quiet && charger === 'ac' && i === 1 ? 4000 : 60;
      this.say(seconds, flow(seconds));
    }
    const last = flow(10);
    this.say(10, { ...state('Complete'), [field]: 0, PackCurrent: 0 });
    this.truth.charges.push({
      started_at,
      ended_at: this.now,
      energy_added_wh: addedWh,
      charger_type: charger,
    });
    this.say(20, last);
    this.say(5, { ...state('Disconnected'), FastChargerPresent: false });
  }
}

/** A stretch of a car's life: drives with stops, silences and missed gears, charges, sleep and lost stretches. */
export const journeys: fc.Arbitrary<Journey> = fc
  .array(episode, { minLength: 1, maxLength: 8 })
  .map((episodes) => {
    const car = new ScriptedCar();
    for (const next of episodes) car.live(next);
    return { samples: car.samples, truth: car.truth };
  });
