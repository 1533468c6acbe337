import type { RawSignal } from './app.js';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const METRES_PER_MILE = 1609.344;
const RATED_WH_PER_M = 0.15;
const CHARGER_EFFICIENCY = 0.9;

export const YEAR_START_MS = Date.UTC(2025, 0, 1);
export const HOME = { latitude: 52.52, longitude: 13.405 };

export interface TrueDrive {
  startMs: number;
  distanceM: number;
  energyWh: number;
}

export interface TrueCharge {
  startMs: number;
  /** Energy from the grid in each minute of the charge. */
  drawnWh: number[];
  addedWh: number;
}

/** The pack loses 6 % in the year. */
export const capacityWhAt = (ms: number): number =>
  75_000 * (1 - (0.06 * (ms - YEAR_START_MS)) / (365 * DAY_MS));

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

/** A car in Berlin that drives daily and charges at home every third night, reporting sparsely in the vendor's units. */
export class CommutingCar {
  readonly signals: RawSignal[] = [];
  readonly drives: TrueDrive[] = [];
  readonly charges: TrueCharge[] = [];
  private now = YEAR_START_MS;
  private energyWh = 55_000;
  private odometerM = 20_000_000;
  private seed = 5;

  constructor(
    readonly vin: string,
    days: number,
  ) {
    this.say({ ...this.gauges(), ...this.odometer(), Gear: 'ShiftStateP', Location: HOME });
    for (let day = 0; day < days; day++) {
      this.drive(day);
      if (day % 3 === 0) this.charge(day);
    }
  }

  private random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  private say(values: Record<string, unknown>) {
    const ts = new Date(this.now).toISOString();
    for (const [field, value] of Object.entries(values))
      this.signals.push({ vin: this.vin, field, value, ts });
  }

  /** The level is a whole percent, and the pack's own estimate wanders by 100 Wh. */
  private gauges() {
    const estimateWh = this.energyWh + (this.random() - 0.5) * 200;
    return {
      Soc: Math.round((100 * this.energyWh) / capacityWhAt(this.now)),
      EnergyRemaining: rounded(estimateWh / 1000, 1),
      RatedRange: rounded(estimateWh / RATED_WH_PER_M / METRES_PER_MILE, 1),
    };
  }

  private odometer() {
    return { Odometer: rounded(this.odometerM / METRES_PER_MILE, 2) };
  }

  private drive(day: number) {
    this.now = YEAR_START_MS + day * DAY_MS + 720 * MINUTE_MS;
    const outsideC = rounded(10 - 12 * Math.cos((2 * Math.PI * day) / 365), 1);
    const distanceM = 45_000 + 25_000 * this.random();
    const energyWh = distanceM * (0.18 - outsideC / 1000);
    this.drives.push({ startMs: this.now, distanceM, energyWh });
    const VehicleSpeed = Math.round(distanceM / METRES_PER_MILE / (48 / 60));
    this.say({ ...this.gauges(), Gear: 'ShiftStateD', VehicleSpeed, OutsideTemp: outsideC });
    for (const away of [1, 2, 1, 0]) {
      this.now += 12 * MINUTE_MS;
      this.odometerM += distanceM / 4;
      this.energyWh -= energyWh / 4;
      const Location = { ...HOME, latitude: HOME.latitude + away * 0.1 };
      this.say({ ...this.gauges(), ...this.odometer(), Location });
    }
    this.say({ Gear: 'ShiftStateP', VehicleSpeed: 0 });
  }

  /** Power halves after two hours, so an even spread of the energy gives a wrong cost. */
  private charge(day: number) {
    this.now = YEAR_START_MS + day * DAY_MS + (20 * 60 + 40) * MINUTE_MS;
    const charge: TrueCharge = { startMs: this.now, drawnWh: [], addedWh: 0 };
    const meters = () => ({
      ...this.gauges(),
      DCChargingEnergyIn: rounded(charge.addedWh / 1000, 3),
      ACChargingEnergyIn: rounded(charge.addedWh / CHARGER_EFFICIENCY / 1000, 3),
    });
    this.say({ DetailedChargeState: 'DetailedChargeStateCharging' });
    while (this.energyWh < 0.8 * capacityWhAt(this.now)) {
      const powerW = charge.drawnWh.length < 120 ? 7200 : 3600;
      this.say({ ...meters(), ACChargingPower: powerW / 1000 });
      charge.drawnWh.push(...Array<number>(30).fill(powerW / 60));
      charge.addedWh += (powerW / 2) * CHARGER_EFFICIENCY;
      this.energyWh += (powerW / 2) * CHARGER_EFFICIENCY;
      this.now += 30 * MINUTE_MS;
    }
    this.say({ ...meters(), ACChargingPower: 0, DetailedChargeState: 'DetailedChargeStateComplete' });
    this.charges.push(charge);
  }
}
