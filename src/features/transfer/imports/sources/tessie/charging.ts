import type { Sample } from '../../../../../domain/signals/index.js';
import { MIN_MAINS_VOLTS } from '../../../../../domain/signals/mains.js';
import { asNumber } from '../../../../../domain/signals/readings.js';
import { HOUR, MILLISECOND, MINUTE, type Micros } from '../../../../../domain/time.js';
import { MAX_AC_W } from '../../../../../domain/timeline/index.js';
import { Changes, type Follower, frame } from './changes.js';
import type { Readings } from './readings.js';

/** Rows of a car that is awake lie no further apart. */
const STEP: Micros = 2 * MINUTE;
/** After a longer hole, or so long a run of equal rows, Tessie had lost the car. */
const HOLE: Micros = 15 * MINUTE;
const STALE: Micros = HOUR;
/** A pack has more volts than the mains. */
const MAX_MAINS_VOLTS = 300;
/** The first rows of a charge can still have the volts of the time before, so the kind waits for this many. */
const TELLING_ROWS = 10;

type Held = { ts: Micros; readings: Readings };

const wattsOf = (readings: Readings): number => asNumber(readings.ACChargingPower) ?? 0;

/** The power alone would take a 19 kW wall charger for DC, and a cold or full battery on DC for AC. */
function lacksMains({ ChargerVoltage, ChargerPhases }: Readings): boolean {
  const volts = asNumber(ChargerVoltage);
  return volts !== null && (volts < MIN_MAINS_VOLTS || (volts > MAX_MAINS_VOLTS && !ChargerPhases));
}

/** Null while no row has any power. */
function isFast(rows: Held[]): boolean | null {
  const powered = rows.map(({ readings }) => readings).filter((readings) => wattsOf(readings) > 0);
  if (powered.length === 0) return null;
  return (
    powered.some((one) => wattsOf(one) > MAX_AC_W) || powered.filter(lacksMains).length > powered.length / 2
  );
}

function gains(before: Readings, after: Readings): boolean {
  return (['Soc', 'RatedRange'] as const).some(
    (field) => (asNumber(after[field]) ?? 0) > (asNumber(before[field]) ?? Infinity),
  );
}

/** Follows the charging file. It has a row whenever the car is awake, so its holes tell when the car was not. */
export class Charging implements Follower {
  private readonly changes = new Changes();
  /** Rows of a charge whose kind is yet to be told. */
  private readonly held: Held[] = [];
  private fast: boolean | null = null;
  private last: Held | undefined;
  private changedAt: Micros = 0;
  private lost = false;

  take(ts: Micros, readings: Readings): Sample[] {
    const before = this.held.at(-1) ?? this.last;
    const samples = before && ts - before.ts > HOLE ? [...this.close(), ...this.lose(before.ts)] : [];
    // An empty cell says nothing new.
    const row = { ts, readings: { ...before?.readings, ...readings } };
    if (row.readings.DetailedChargeState !== 'Charging')
      return [...samples, ...this.close(), ...this.tell(row)];
    return this.held.push(row) < TELLING_ROWS ? samples : [...samples, ...this.release()];
  }

  end(): Sample[] {
    return [...this.close(), ...this.endIfStale(this.last?.ts ?? 0)];
  }

  /** A charge whose rows stood still for long, and that has nothing to show for that time, was over. */
  private endIfStale(ts: Micros): Sample[] {
    if (this.last?.readings.DetailedChargeState !== 'Charging' || ts - this.changedAt <= HOLE) return [];
    const over = { DetailedChargeState: 'Stopped', ACChargingPower: 0, DCChargingPower: 0 };
    return this.changes.take(this.changedAt + MILLISECOND, over);
  }

  private close(): Sample[] {
    const samples = this.release();
    this.fast = null;
    return samples;
  }

  private release(): Sample[] {
    const rows = this.held.splice(0);
    this.fast ??= isFast(rows);
    if (rows.some(({ readings }) => wattsOf(readings) > MAX_AC_W)) this.fast = true;
    return rows.flatMap((row) => this.tell(row));
  }

  /** The timeline reads this as sleep, unless the car was driving or charging. */
  private lose(ts: Micros): Sample[] {
    if (this.lost) return [];
    this.lost = true;
    const stillThere = ts > this.changedAt ? this.last?.readings.Soc : undefined;
    // The other files' last rows may be stamped a little later.
    return [...frame(ts, { BatteryLevel: stillThere }), ...frame(ts + STEP, { Connectivity: 'offline' })];
  }

  /** The readings as the car would have sent them. The power of a charge that is over is an old value. */
  private asSent(readings: Readings): Readings {
    const { DetailedChargeState: state, Soc, ACChargingPower } = readings;
    const sent = Soc === undefined ? readings : { ...readings, BatteryLevel: Soc };
    if (ACChargingPower === undefined) return sent;
    const watts = state === 'Charging' || state === undefined ? wattsOf(readings) : 0;
    const fast = this.fast ?? watts > MAX_AC_W;
    const [ac, dc] = fast ? [0, watts] : [watts, 0];
    return { ...sent, ACChargingPower: ac, DCChargingPower: dc, FastChargerPresent: fast };
  }

  private tell(row: Held): Sample[] {
    const { ts, readings } = row;
    const before = this.last;
    const charging = readings.DetailedChargeState === 'Charging';
    const gained = before !== undefined && gains(before.readings, readings);
    const news = charging || gained ? [] : this.endIfStale(ts);
    this.last = row;
    news.push(...this.changes.take(ts, this.asSent(readings)));
    if (news.length === 0) return ts - this.changedAt > STALE ? this.lose(this.changedAt) : [];
    this.changedAt = ts;
    if (this.lost) news.push(...frame(ts, { Connectivity: 'online' }));
    this.lost = false;
    if (!charging || !gained) return news;

    // A battery that gains shows that the state is no old value. A drive may have ended the last charge meanwhile.
    if (before.readings.DetailedChargeState === 'Charging') {
      const { DetailedChargeState, ACChargingPower, DCChargingPower } = this.asSent(readings);
      const again = frame(ts, { DetailedChargeState, ACChargingPower, DCChargingPower });
      return [...news, ...again.filter(({ field }) => !news.some((one) => one.field === field))];
    }
    // The charge began since the last row, and counts from that row's gauges.
    const begun = ts - before.ts <= STEP ? frame(ts - MILLISECOND, { DetailedChargeState: 'Charging' }) : [];
    return [...begun, ...news];
  }
}
