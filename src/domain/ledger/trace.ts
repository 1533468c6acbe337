import { asNumber, asText } from '../signals/readings.js';
import type { FieldName, Sample, Values } from '../signals/types.js';
import { MINUTE, type Micros } from '../time.js';
import { THROTTLE } from '../timeline/car.js';
import { firstIndex } from './entry.js';

/** Finest first. */
export const GAUGES = ['energy', 'range', 'level', 'usable'] as const;
export type Gauge = (typeof GAUGES)[number];

const GAUGE_FIELDS = {
  energy: 'EnergyRemaining',
  range: 'RatedRange',
  level: 'BatteryLevel',
  usable: 'Soc',
} as const satisfies Record<Gauge, FieldName>;
const SWITCH_FIELDS: readonly FieldName[] = [
  'SentryMode',
  'HvacPower',
  'ClimateKeeperMode',
  'PowershareStatus',
  'PowershareInstantaneousPowerKW',
];
export const TRACE_FIELDS: readonly FieldName[] = [
  ...Object.values(GAUGE_FIELDS),
  ...SWITCH_FIELDS,
  'DetailedChargeState',
  'Connectivity',
];

/** Midnight falls on a quarter of an hour in every zone. */
const GRID: Micros = 15 * MINUTE;
/** A gauge that stays silent while the level moves further than this is no longer being sent. */
const STALE_POINTS = 2;

/** From a null on, the gauge's last value no longer holds. */
export interface Reading {
  at: Micros;
  value: number | null;
}

/** Null is a switch that the car never reported. */
export interface Switches {
  exported: boolean;
  /** What Powershare says that it gives out. */
  exportW: number | null;
  climate: boolean | null;
  sentry: boolean | null;
  plugged: boolean;
}

/** What the ledger needs of the log, in order of time. */
export interface Trace {
  gauges: Record<Gauge, Reading[]>;
  switches: { at: Micros; on: Switches }[];
}

export function anyOn(...modes: Values[FieldName][]): boolean | null {
  const known = modes.map(asText).filter((mode) => mode !== null && mode !== 'Unknown');
  return known.length > 0 ? known.some((mode) => mode !== 'Off') : null;
}

function switchesOf(values: Values): Switches {
  const sharing = asText(values.PowershareStatus);
  const exportW = asNumber(values.PowershareInstantaneousPowerKW);
  return {
    exported: sharing?.startsWith('Enabled') ?? (exportW ?? 0) > 0,
    exportW,
    climate: anyOn(values.HvacPower, values.ClimateKeeperMode),
    sentry: anyOn(values.SentryMode),
    plugged: ['Starting', 'Charging', 'Complete', 'Stopped'].includes(
      asText(values.DetailedChargeState) ?? '',
    ),
  };
}

export const heldAt = (readings: readonly Reading[], at: Micros): Reading | undefined =>
  readings[firstIndex(readings, (reading) => reading.at > at) - 1];

/** The readings after `from`, up to and including `to`. */
export function readingsIn(readings: readonly Reading[], from: Micros, to: Micros): Reading[] {
  const after = (time: Micros): number => firstIndex(readings, ({ at }) => at > time);
  return readings.slice(after(from), after(to));
}

/**
 * Thins the log to a trace. It keeps the readings around each switch, each end of a record and each quarter
 * of an hour, so its size does not depend on how often the car reports.
 */
export class Tracer {
  readonly trace: Trace = { gauges: { energy: [], range: [], level: [], usable: [] }, switches: [] };
  private readonly held: Values = {};
  /** Switches that were left on when the car fell asleep. They are off until it says otherwise. */
  private slept: Values = {};
  private readonly levelAt: Partial<Record<Gauge, number | undefined>> = {};
  private readonly passing = new Set<Gauge>();
  private markedAt = Number.NEGATIVE_INFINITY;
  private nextEdge = 0;

  /** `edges` are the starts and ends of the records, in order. */
  constructor(private readonly edges: readonly Micros[]) {}

  /** The samples of one instant must come in one call. */
  read(samples: readonly Sample[]): void {
    let frame: Values = {};
    samples.forEach(({ field, value, ts }, index) => {
      frame[field as FieldName] = value;
      if (samples[index + 1]?.ts === ts) return;
      this.passEdges(ts);
      this.readSwitches(frame, ts);
      this.readGauges(frame, ts);
      frame = {};
    });
  }

  private passEdges(now: Micros): void {
    for (
      let edge = this.edges[this.nextEdge];
      edge !== undefined && edge <= now;
      edge = this.edges[++this.nextEdge]
    ) {
      this.markedAt = edge;
      // A stay must not depend on how far back the reading began.
      this.slept = {};
      this.noteSwitches(edge);
    }
  }

  private readSwitches(frame: Values, now: Micros): void {
    let heard = false;
    for (const field of [...SWITCH_FIELDS, 'DetailedChargeState'] as const) {
      const value = frame[field];
      if (value === undefined) continue;
      heard = true;
      // A switch that loses its value is no longer on.
      this.held[field] = value ?? (this.held[field] == null ? null : 'Off');
      delete this.slept[field];
    }
    const asleep = frame.Connectivity === 'asleep';
    if (asleep) for (const field of SWITCH_FIELDS) if (this.held[field] != null) this.slept[field] = 'Off';
    if (heard || asleep) this.noteSwitches(now);
  }

  private noteSwitches(at: Micros): void {
    const on = switchesOf({ ...this.held, ...this.slept });
    if (JSON.stringify(on) === JSON.stringify(this.trace.switches.at(-1)?.on)) return;
    this.trace.switches.push({ at, on });
    this.markedAt = at;
  }

  private readGauges(frame: Values, now: Micros): void {
    const level =
      asNumber(frame.BatteryLevel) ?? (this.trace.gauges.level.length ? null : asNumber(frame.Soc));
    for (const gauge of GAUGES) {
      const value = asNumber(frame[GAUGE_FIELDS[gauge]]);
      // A gauge that has lost its reading says 0.
      if (value !== null && value > 0) {
        this.keep(gauge, { at: now, value });
        this.levelAt[gauge] =
          (this.trace.gauges.level.at(-1) ?? this.trace.gauges.usable.at(-1))?.value ?? undefined;
      }
      const last = this.trace.gauges[gauge].at(-1);
      if (!level || last?.value == null) continue;
      const then = this.levelAt[gauge];
      if (then === undefined || now - last.at <= THROTTLE) this.levelAt[gauge] = level;
      else if (Math.abs(level - then) > STALE_POINTS) {
        this.passing.delete(gauge);
        this.trace.gauges[gauge].push({ at: now, value: null });
      }
    }
  }

  /** The newest reading is always there, and gives way to the next unless a mark lies between or near them. */
  private keep(gauge: Gauge, reading: Reading): void {
    const readings = this.trace.gauges[gauge];
    const last = readings.at(-1);
    const mark = Math.max(this.markedAt + THROTTLE, reading.at - (reading.at % GRID));
    if (last?.value == null || last.at <= mark) this.passing.delete(gauge);
    else {
      if (this.passing.has(gauge)) readings.pop();
      this.passing.add(gauge);
    }
    readings.push(reading);
  }
}
